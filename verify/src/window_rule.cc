// Every estimate here is a fixed linear combination w.z of the points, so its variance is w'Sw for
// any covariance S, and correlated seeds need no special case.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "bracket.h"
#include "distributions.h"
#include "ratecheck/verify/judge.h"

namespace ratecheck::internal {
namespace {

// Three fitted coefficients and two residuals. An exact table has only its residuals to set the
// interval's width, so it needs four.
constexpr std::size_t kShortestWindow = 5;
constexpr std::size_t kShortestExactWindow = 7;
// Noise alone gives residuals of tr(MS) on average. Only the excess over twice that is misfit.
constexpr double kResidualAllowance = 2;
// The bend test runs for several lengths and opens the interval, so each is held to 1%.
constexpr double kBendTail = 0.005;
// A curve that is still bending says nothing about where it will stop; a decade is a fair try.
constexpr double kOpenRangeFactor = 10;

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

double Dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double QuadraticForm(const Vector& w, const Matrix& matrix) {
  double sum = 0;
  for (std::size_t i = 0; i < w.size(); ++i) sum += w[i] * Dot(matrix[i], w);
  return std::max(sum, 0.0);
}

double Trace(const Matrix& matrix) {
  double sum = 0;
  for (std::size_t i = 0; i < matrix.size(); ++i) sum += matrix[i][i];
  return sum;
}

// Least squares by Gram-Schmidt. With at most four columns this is all the linear algebra that
// the library needs, and it spares its users a dependency.
class Regression {
 public:
  explicit Regression(const std::vector<Vector>& columns) {
    for (const Vector& column : columns) basis_.push_back(Residual(column));
  }

  // The w for which w.z is the coefficient of the last column (Frisch and Waugh).
  [[nodiscard]] Vector LastCoefficient() const {
    Vector weights = basis_.back();
    const double norm = Dot(weights, weights);
    for (double& weight : weights) weight /= norm;
    return weights;
  }

  [[nodiscard]] Vector Residual(Vector values) const {
    for (const Vector& direction : basis_) {
      const double share = Dot(direction, values) / Dot(direction, direction);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] -= share * direction[i];
    }
    return values;
  }

  // tr(M C) for the residual projector M: the squared residual that covariance C leads to expect.
  [[nodiscard]] double ExpectedResidual(const Matrix& covariance) const {
    double trace = Trace(covariance);
    for (const Vector& b : basis_) trace -= QuadraticForm(b, covariance) / Dot(b, b);
    return trace;
  }

 private:
  std::vector<Vector> basis_;
};

// Consecutive points, with u and z measured from the last of them.
struct Stretch {
  Vector u;
  Vector z;
  Matrix covariance;

  template <typename Function>
  [[nodiscard]] Vector Column(Function of_u) const {
    Vector column(u.size());
    std::ranges::transform(u, column.begin(), of_u);
    return column;
  }
  [[nodiscard]] Vector Ones() const {
    return Column([](double) { return 1.0; });
  }

  [[nodiscard]] Stretch Slice(std::size_t end, std::size_t count) const {
    Stretch part;
    for (std::size_t i = end - count; i < end; ++i) {
      part.u.push_back(u[i] - u[end - 1]);
      part.z.push_back(z[i] - z[end - 1]);
      part.covariance.emplace_back(covariance[i].data() + end - count, covariance[i].data() + end);
    }
    return part;
  }
};

Stretch WholeCurve(const LogCurve& curve) {
  const std::size_t n = curve.points.size();
  Stretch whole{{}, {}, Matrix(n, Vector(n))};
  for (std::size_t i = 0; i < n; ++i) {
    whole.u.push_back(curve.points[i].t);
    whole.z.push_back(curve.points[i].z);
    for (std::size_t j = 0; j <= i; ++j) {
      whole.covariance[i][j] = Covariance(curve.points[i], curve.points[j]);
      whole.covariance[j][i] = whole.covariance[i][j];
    }
  }
  return whole;
}

// The covariance of a random walk that starts at the last point and runs backwards.
Matrix RandomWalk(const Stretch& window) {
  Matrix walk;
  for (const double u : window.u) {
    walk.push_back(window.Column([u](double other) { return std::min(-u, -other); }));
  }
  return walk;
}

struct Candidate {
  Bracket bracket;
  double score;  // Lower is better: a precise tail slope that agrees with its extrapolation.
};

// `others` are the columns that both fits have beside u, and `correction` is the one that only the
// extrapolating fit has.
Candidate FitWindow(const Stretch& window, std::vector<Vector> others, const Vector& correction,
                    double noise_quantile, double tail) {
  const std::size_t m = window.u.size();
  others.push_back(window.u);
  const Vector tail_weights = Regression(others).LastCoefficient();
  others.insert(others.end() - 1, correction);
  const Regression corrected(others);
  const Vector limit_weights = corrected.LastCoefficient();

  // Misfit counts as a random walk, not as white noise, so that it does not average away.
  const Matrix walk = RandomWalk(window);
  double rough_scale = 0;
  if (m > others.size()) {
    const Vector residual = corrected.Residual(window.z);
    const double misfit = Dot(residual, residual) -
                          kResidualAllowance * corrected.ExpectedResidual(window.covariance);
    rough_scale = StudentQuantile(static_cast<double>(m - others.size()), tail) *
                  std::sqrt(std::max(misfit, 0.0) / corrected.ExpectedResidual(walk));
  }
  const auto noise = [&](const Vector& w) {
    return noise_quantile * std::sqrt(QuadraticForm(w, window.covariance));
  };
  const auto rough = [&](const Vector& w) {
    return rough_scale * std::sqrt(QuadraticForm(w, walk));
  };

  const double slope = Dot(tail_weights, window.z);
  const double limit = Dot(limit_weights, window.z);
  const double slope_width = std::hypot(noise(tail_weights), rough(tail_weights));
  const double limit_width = std::hypot(noise(limit_weights), rough(limit_weights));
  // About a quarter of the noise's half-width separates the two slopes by chance alone.
  const double drift = std::abs(limit - slope) - noise(limit_weights) / 4;
  return {{.slope = slope,
           .interval = {std::min(slope - slope_width, limit - limit_width),
                        std::max(slope + slope_width, limit + limit_width)},
           .window = m,
           .noise = noise(limit_weights),
           .drift = std::max(drift, rough(limit_weights)),
           .open_range_factor = kOpenRangeFactor},
          2 * slope_width + std::hypot(limit - slope, limit_width)};
}

Estimate Curvature(const Stretch& part) {
  const Vector half_square = part.Column([](double u) { return u * u / 2; });
  const Vector weights = Regression({part.Ones(), part.u, half_square}).LastCoefficient();
  return {Dot(weights, part.z), std::sqrt(QuadraticForm(weights, part.covariance))};
}

// A bend that grows towards the end is a crossover, not a fading correction, and the slope may be
// heading anywhere on that side.
void OpenIfStillBending(const Stretch& whole, double degrees_of_freedom, Bracket& bracket) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::size_t n = whole.u.size();
  const double quantile = StudentQuantile(degrees_of_freedom, kBendTail);
  for (std::size_t k = 3; k <= (n + 1) / 2; ++k) {
    const auto [bend, error] = Curvature(whole.Slice(n, k));
    const double before = Curvature(whole.Slice(n - k + 1, k)).mean;
    const bool real = std::abs(bend) - quantile * error > NegligibleBend(bracket.slope);
    if (!real || (bend - before) * bend <= 0) continue;
    if (bend > 0) {
      bracket.interval.upper = kInfinity;
    } else {
      bracket.interval.lower = -kInfinity;
    }
  }
}

// `fit(window, noise_quantile, tail)` gives the candidate for each window of last sizes.
template <typename Fit>
Bracket BestWindow(const LogCurve& curve, const Stretch& whole, std::size_t shortest, int looks,
                   Fit fit) {
  const std::size_t n = curve.points.size();
  const double tail = kErrorRate / 2 / looks;
  const double quantile = StudentQuantile(curve.degrees_of_freedom, tail);
  Candidate best = fit(whole.Slice(n, shortest), quantile, tail);
  for (std::size_t m = shortest + 1; m <= n; ++m) {
    const Candidate candidate = fit(whole.Slice(n, m), quantile, tail);
    if (candidate.score <= best.score) best = candidate;
  }
  return best.bracket;
}

}  // namespace

Bracket BracketByWindow(const LogCurve& curve, int looks) {
  const Stretch whole = WholeCurve(curve);
  const std::size_t shortest =
      std::min(curve.points.size(), curve.exact ? kShortestExactWindow : kShortestWindow);
  Bracket bracket = BestWindow(
      curve, whole, shortest, looks, [](const Stretch& window, double quantile, double tail) {
        const auto fading = [](double u) { return std::exp(-kSlowestCorrection * u); };
        return FitWindow(window, {window.Ones()}, window.Column(fading), quantile, tail);
      });
  if (!curve.exact) OpenIfStillBending(whole, curve.degrees_of_freedom, bracket);
  return bracket;
}

Bracket BracketWithLogPower(const LogCurve& curve, int looks) {
  const double end = curve.points.back().t;
  // A short window would fit a slow wobble as a logarithm, and leave no residual to show it.
  const std::size_t shortest = std::max(kFewestSizesForLogPower, 2 * curve.points.size() / 3);
  return BestWindow(
      curve, WholeCurve(curve), shortest, looks,
      [end](const Stretch& window, double quantile, double tail) {
        const Vector log_t = window.Column([end](double u) { return std::log(end + u); });
        // ln(c x)^k is ln(x)^k times a correction in 1 / t, which fades far slower than any power.
        const Vector correction = window.Column([end](double u) { return end / (end + u); });
        Candidate candidate = FitWindow(window, {window.Ones(), log_t}, correction, quantile, tail);
        // The next correction, in 1 / t^2, leaves no residual to speak of, yet moves the limit.
        constexpr double kShareOfNextOrder = 0.25;
        constexpr double kRounding = 1e-9;
        Interval& interval = candidate.bracket.interval;
        const double margin = kShareOfNextOrder * (interval.upper - interval.lower) + kRounding;
        interval = {interval.lower - margin, interval.upper + margin};
        candidate.bracket.log_power =
            Dot(Regression({window.Ones(), window.u, log_t}).LastCoefficient(), window.z);
        return candidate;
      });
}

}  // namespace ratecheck::internal
