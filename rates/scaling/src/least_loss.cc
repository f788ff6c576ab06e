#include "least_loss.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "ratecheck/verify/law.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

// Up to this much above its lowest loss, a curve is close to a parabola.
const double kNear = std::log(1.5);

// Logarithms.
struct Valley {
  std::vector<double> x;
  std::vector<double> y;

  [[nodiscard]] std::size_t Lowest() const {
    return static_cast<std::size_t>(std::ranges::min_element(y) - y.begin());
  }
  [[nodiscard]] std::size_t Sizes() const { return std::set(x.begin(), x.end()).size(); }
  void Add(double size, double loss) {
    x.push_back(size);
    y.push_back(loss);
  }
};

struct Bottom {
  double x;
  double y;
  double scatter;  // Of the points about the fit.
};

// A run that jumps above its neighbours far more steeply than the curve rises anywhere else.
bool IsStray(const Valley& all, std::size_t i) {
  constexpr double kTimesOtherSlopes = 5;
  double jump = HUGE_VAL;
  double own_slope = HUGE_VAL;
  std::optional<double> other_slope;
  for (std::size_t k = 1; k < all.x.size(); ++k) {
    const double rise = all.y[k] - all.y[k - 1];
    const double slope = std::abs(rise) / (all.x[k] - all.x[k - 1]);
    if (k == i || k == i + 1) {
      jump = std::min(jump, k == i ? rise : -rise);
      own_slope = std::min(own_slope, slope);
    } else if (std::isfinite(slope)) {
      other_slope = std::max(other_slope.value_or(0), slope);
    }
  }
  constexpr std::size_t kFewestToTell = 5;
  return all.x.size() >= kFewestToTell && jump > kNear && other_slope &&
         own_slope > kTimesOtherSlopes * *other_slope;
}

Valley NearLowest(const Valley& all) {
  const std::size_t lowest = all.Lowest();
  const double before = *std::prev(std::ranges::lower_bound(all.x, all.x[lowest]));
  const double after = *std::ranges::upper_bound(all.x, all.x[lowest]);
  Valley near;
  for (std::size_t i = 0; i < all.x.size(); ++i) {
    if (all.y[i] < all.y[lowest] + kNear || (before <= all.x[i] && all.x[i] <= after))
      near.Add(all.x[i], all.y[i]);
  }
  return near;
}

Bottom ByParabola(const Valley& near) {
  const internal::Polynomial parabola(near.x, near.y, 2);
  const auto [height, slope, curvature] = parabola.coefficients;
  const double x = curvature > 0 ? parabola.centre - slope / (2 * curvature) : HUGE_VAL;
  const double freedom = std::max(1.0, static_cast<double>(near.x.size()) - 3);
  return {x, parabola.At(x), std::sqrt(parabola.squares / freedom)};
}

// A floor, a falling power and a rising one, which is what the law of Hoffmann et al. leaves at a
// fixed compute. Nothing unless it fits far better than a parabola.
std::optional<Bottom> ByLaw(const Valley& all) {
  constexpr double kParameters = 5;
  constexpr double kLeastSignificance = 0.01;
  const double freedom = static_cast<double>(all.x.size()) - kParameters;
  if (static_cast<double>(all.Sizes()) <= kParameters) return std::nullopt;
  std::vector<LawPoint> points;
  points.reserve(all.x.size());
  for (std::size_t i = 0; i < all.x.size(); ++i)
    points.push_back({{std::exp(all.x[i]), std::exp(all.x[i])}, std::exp(all.y[i])});
  const LawFit fit = FitLaw(points, {.terms = 2, .resamples = 0});
  const double squares = std::pow(fit.typical_miss, 2) * static_cast<double>(points.size());
  // The F test for two further parameters has this closed form.
  const double chance =
      std::pow(squares / internal::Polynomial(all.x, all.y, 2).squares, freedom / 2);
  const auto [p, q] = fit.law.exponents;
  if (!(chance < kLeastSignificance) || p * q >= 0) return std::nullopt;
  const double x = std::log(-p * fit.law.coefficients[0] / (q * fit.law.coefficients[1])) / (q - p);
  return Bottom{x, std::log(fit.law.At({std::exp(x), std::exp(x)})), std::sqrt(squares / freedom)};
}

}  // namespace

LeastLoss FindLeastLoss(const std::vector<MeasuredPoint>& points) {
  constexpr double kLeastRise = 2;  // Times the scatter.
  Valley given;
  for (const MeasuredPoint& point : points)
    given.Add(std::log(point.size), std::log(point.estimate.mean));
  LeastLoss least;
  Valley all;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (IsStray(given, i)) {
      least.strays.push_back(points[i].estimate.mean);
    } else {
      all.Add(given.x[i], given.y[i]);
    }
  }
  const auto object = [&](const char* objection) {
    least.objection = objection;
    return least;
  };
  if (all.Sizes() < 3) return object("has fewer than three sizes");
  const auto is_inside = [&](double x) { return all.x.front() < x && x < all.x.back(); };
  if (!is_inside(all.x[all.Lowest()])) return object("has no minimum within its sizes");
  const Bottom bottom = ByLaw(all).value_or(ByParabola(NearLowest(all)));
  if (!is_inside(bottom.x)) return object("has no minimum within its sizes");
  const auto split = all.y.begin() + (std::ranges::lower_bound(all.x, bottom.x) - all.x.begin());
  const double lower_rim =
      std::min(*std::max_element(all.y.begin(), split), *std::max_element(split, all.y.end()));
  if (lower_rim - std::max(bottom.y, all.y[all.Lowest()]) <= kLeastRise * bottom.scatter)
    return object("has no minimum that stands out from its scatter");
  least.size = std::exp(bottom.x);
  least.loss = std::exp(bottom.y);
  return least;
}

}  // namespace ratecheck::rates
