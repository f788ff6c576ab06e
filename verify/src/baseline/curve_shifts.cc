#include "baseline/curve_shifts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ratecheck/verify/baseline.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck {
namespace {

// Above what another processor's rounding does, and well below what anyone would act on.
constexpr double kLeastExponentShift = 0.01;
constexpr double kLeastConstantShift = 0.02;
constexpr double kLeastPointShift = 0.05;

// Against the logarithms of the means, these give their least-squares slope.
template <typename Points>
std::vector<double> TrendWeights(const Points& points) {
  double centre = 0;
  for (const auto& point : points)
    centre += std::log(point.size) / static_cast<double>(points.size());
  double squares = 0;
  for (const auto& point : points) squares += std::pow(std::log(point.size) - centre, 2);
  return Mapped(points, [&](const auto& point) {
    return squares > 0 ? (std::log(point.size) - centre) / squares : 0;
  });
}

template <typename Points>
bool HasLogarithms(const Points& points) {
  return !points.empty() && std::ranges::all_of(points, [](const auto& point) {
    return point.estimate.mean > 0 &&
           std::isfinite(point.estimate.mean + point.estimate.standard_error);
  });
}

double DegreesOfFreedom(const MeasuredPoint& point) {
  const std::size_t runs = point.replicates - std::min(point.diverged, point.replicates);
  return point.replicates == 0 ? HUGE_VAL : std::max(static_cast<double>(runs) - 1, 1.0);
}

struct Summary {
  Estimate level;
  Estimate trend;
};

// Results that do not record their noise get the most that any correlation could make of it.
Summary SummaryOf(const CheckResult& check) {
  const std::vector<MeasuredPoint>& points = check.judgement.points;
  const std::vector<double> weights = TrendWeights(points);
  Summary summary;
  for (std::size_t j = 0; j < points.size(); ++j) {
    const auto [mean, error] = points[j].estimate;
    const auto count = static_cast<double>(points.size());
    summary.level.mean += std::log(mean) / count;
    summary.level.standard_error += error / mean / count;
    summary.trend.mean += weights[j] * std::log(mean);
    summary.trend.standard_error += std::abs(weights[j]) * error / mean;
  }
  if (check.noise) {
    summary.level.standard_error = check.noise->level;
    summary.trend.standard_error = check.noise->trend;
  }
  return summary;
}

// The fewer degrees of freedom, not Welch's: a few skewed runs understate their own noise.
internal::Shift Between(internal::ShiftKind kind, const Estimate& before, const Estimate& after,
                        double degrees_of_freedom, double least, std::string text) {
  return {kind,
          after.mean - before.mean,
          std::hypot(before.standard_error, after.standard_error),
          degrees_of_freedom,
          least,
          std::move(text)};
}

// If nothing has changed, both sets of runs have one spread, and the set with the smaller one has
// missed its rare large values.
std::pair<Estimate, Estimate> WithLargerSpread(const MeasuredPoint& a, const MeasuredPoint& b) {
  if (a.replicates == 0 || b.replicates == 0) return {a.estimate, b.estimate};
  const double root_a = std::sqrt(DegreesOfFreedom(a) + 1);
  const double root_b = std::sqrt(DegreesOfFreedom(b) + 1);
  const double spread =
      std::max(a.estimate.standard_error * root_a, b.estimate.standard_error * root_b);
  return {{a.estimate.mean, spread / root_a}, {b.estimate.mean, spread / root_b}};
}

// An interval reaches at least 1.6 standard errors to each side. An exact table's has no noise in
// it.
void AddEndSlope(const SlopeFit& before, const SlopeFit& after, std::string_view name,
                 double degrees_of_freedom, std::vector<internal::Shift>& shifts) {
  const auto estimate = [](const SlopeFit& fit) {
    const bool exact = std::ranges::all_of(
        fit.points, [](const FitPoint& point) { return point.adjusted.standard_error == 0; });
    return Estimate{fit.slope, exact ? 0 : (fit.interval.upper - fit.interval.lower) / 3.2};
  };
  shifts.push_back(
      Between(internal::ShiftKind::kExponent, estimate(before), estimate(after), degrees_of_freedom,
              kLeastExponentShift,
              fmt::format("{} went from {:.3f} to {:.3f}", name, before.slope, after.slope)));
}

}  // namespace

std::optional<CurveNoise> NoiseOf(const Curve& curve) {
  const std::vector<Point>& points = curve.points();
  if (!curve.has_runs() || !HasLogarithms(points)) return std::nullopt;
  struct Pull {
    std::uint64_t seed;
    double level;
    double trend;
  };
  // What each seed adds to the two, over all sizes at once, which carries their correlation.
  const std::vector<double> weights = TrendWeights(points);
  std::vector<Pull> pulls;
  for (std::size_t j = 0; j < points.size(); ++j) {
    const auto runs = static_cast<double>(points[j].runs.size());
    const auto known = std::ssize(pulls);
    std::ptrdiff_t at = 0;
    for (const Replicate& run : points[j].runs) {
      while (at < known && pulls[at].seed < run.seed) ++at;
      const bool is_known = at < known && pulls[at].seed == run.seed;
      Pull& pull = is_known ? pulls[at] : pulls.emplace_back(Pull{run.seed, 0, 0});
      const double shift = (run.value / points[j].estimate.mean - 1) / std::sqrt(runs * (runs - 1));
      pull.level += shift / static_cast<double>(points.size());
      pull.trend += shift * weights[j];
    }
    std::ranges::inplace_merge(pulls, pulls.begin() + known, {}, &Pull::seed);
  }
  CurveNoise squares;
  for (const Pull& pull : pulls) {
    squares.level += pull.level * pull.level;
    squares.trend += pull.trend * pull.trend;
  }
  return CurveNoise{std::sqrt(squares.level), std::sqrt(squares.trend)};
}

std::vector<internal::Shift> internal::ShiftsBetween(const CheckResult& before,
                                                     const CheckResult& after, bool same_method) {
  const Judgement& old = before.judgement;
  const Judgement& now = after.judgement;
  std::vector<Shift> shifts;
  double fewest = HUGE_VAL;
  for (std::size_t j = 0; j < old.points.size(); ++j) {
    const Estimate& a = old.points[j].estimate;
    const Estimate& b = now.points[j].estimate;
    const double freedom =
        std::min(DegreesOfFreedom(old.points[j]), DegreesOfFreedom(now.points[j]));
    fewest = std::min(fewest, freedom);
    const auto [steady_a, steady_b] = WithLargerSpread(old.points[j], now.points[j]);
    shifts.push_back(Between(ShiftKind::kPoint, steady_a, steady_b, freedom,
                             kLeastPointShift * std::abs(a.mean),
                             fmt::format("at {} = {:g} it went from {:.4g} to {:.4g}",
                                         old.size_name, old.points[j].size, a.mean, b.mean)));
  }
  if (HasLogarithms(old.points) && HasLogarithms(now.points)) {
    const Summary a = SummaryOf(before);
    const Summary b = SummaryOf(after);
    const double ratio = std::exp(b.level.mean - a.level.mean);
    shifts.push_back(Between(ShiftKind::kConstant, a.level, b.level, fewest, kLeastConstantShift,
                             fmt::format("the constant {} by {:.1f}%", ratio > 1 ? "rose" : "fell",
                                         100 * std::abs(ratio - 1))));
    shifts.push_back(Between(ShiftKind::kExponent, a.trend, b.trend, fewest, kLeastExponentShift,
                             fmt::format("the exponent over all sizes went from {:.3f} to {:.3f}",
                                         a.trend.mean, b.trend.mean)));
  }
  // A slope follows the declarations and the method, so it compares only under the same ones.
  if (!same_method || (old.claim != now.claim && !old.comparison)) return shifts;
  if (old.rate && now.rate)
    AddEndSlope(old.rate->fit, now.rate->fit, "the slope at the end", fewest, shifts);
  if (old.comparison && now.comparison)
    AddEndSlope(old.comparison->other, now.comparison->other, "the other curve's slope", fewest,
                shifts);
  return shifts;
}

}  // namespace ratecheck
