#include "rates/local_slopes.h"

#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <optional>

#include "curves/distributions.h"

namespace ratecheck::internal {
namespace {

// How much faster than x^-order the difference from the finest grid falls over a step.
double Steepening(const Step& step, double finest, double order) {
  const auto lost = [&](const Knot& knot) {
    return std::log(-std::expm1(-order * (knot.back + finest)));
  };
  return (lost(step.far) - lost(step.near)) / step.gap();
}

std::optional<double> OrderBehind(const Step& step, double finest) {
  constexpr double kLowestOrder = 0.2;
  const auto excess = [&](double order) {
    return order + Steepening(step, finest, order) + step.slope;
  };
  if (excess(kLowestOrder) > 0) return std::nullopt;
  if (!(excess(-step.slope) > 0)) return -step.slope;
  return boost::math::tools::bisect(excess, kLowestOrder, -step.slope,
                                    boost::math::tools::eps_tolerance<double>(48))
      .first;
}

}  // namespace

LocalSlopes Differentiate(const LogCurve& curve, int looks) {
  constexpr double kBeyondInNoise = 0.04;
  const LogPoint& last = curve.points.back();
  const auto knot = [&](const LogPoint& point) {
    return Knot{last.t - point.t, point.value / last.value};
  };
  std::vector<Step> steps;
  for (std::size_t j = curve.points.size() - 1; j > 0; --j) {
    const LogPoint& near = curve.points[j];
    const LogPoint& far = curve.points[j - 1];
    steps.push_back({knot(near), knot(far), (near.z - far.z) / (near.t - far.t)});
  }
  auto [noise, freedom] = NoiseOfSlopes(curve);
  const double widening = curve.exact ? 1
                                      : StudentQuantile(freedom, kBeyondInNoise / looks) /
                                            StudentQuantile(HUGE_VAL, kBeyondInterval);
  return {.steps = std::move(steps),
          .noise = std::move(noise),
          .of_runs = !curve.exact,
          .widening = widening,
          .last_t = last.t};
}

FinestGridReading AgainstFinestGrid(const LocalSlopes& measured, int refinements) {
  constexpr double kNudge = 1e-5;
  const double finest = refinements * measured.steps.front().gap();
  std::vector<Step> steps;
  Vector stretch;
  for (const Step& step : measured.steps) {
    const std::optional<double> order = OrderBehind(step, finest);
    if (!order) break;
    steps.push_back({step.near, step.far, -*order});
    stretch.push_back(kNudge / (kNudge + Steepening(step, finest, *order + kNudge) -
                                Steepening(step, finest, *order)));
  }
  FinestGridReading reading{
      {steps, SymmetricMatrix(steps.size()), measured.of_runs, measured.widening}, {}};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    reading.log_jacobian.push_back(std::log(stretch[i]));
    for (std::size_t j = 0; j <= i; ++j) {
      reading.slopes.noise(i, j) = measured.noise(i, j) * stretch[i] * stretch[j];
    }
  }
  return reading;
}

}  // namespace ratecheck::internal
