// If value = C x^p ln(c x)^k, then z = p t + k ln t + k ln(1 + ln(c) / t) + constant. With the
// claimed p taken off, the slopes are k times those of ln t, so the mixture that finds an exponent
// finds k when those take the place of its regressor 1. A wrong exponent shows as a k that grows
// with t.
#include "rates/slope.h"

#include <algorithm>
#include <cmath>

namespace ratecheck::internal {
namespace {

// Noise hides c, and then k t / (t + ln c) passes for k. The interval gives ln c this standard
// deviation, and the wide one allows for any c from 1/20 to 20.
constexpr double kLikelyLogC = 0.5;
constexpr double kMostLogC = 3;

}  // namespace

std::optional<LogPowerFit> FitLogPower(const SlopeAnalysis& analysis, const Rate& claim) {
  constexpr double kLeastLogarithm = 0.1;
  LocalSlopes slopes = analysis.slopes;
  std::erase_if(slopes.steps,
                [&](const Step& step) { return slopes.last_t - step.far.back < kLeastLogarithm; });
  if (slopes.steps.size() < 2 || !SpansEnough(slopes.steps.back().far.back)) return std::nullopt;
  slopes.noise.KeepFirst(slopes.steps.size());
  // The claim's own logarithm has been divided out already.
  const double claimed = claim.declared.log_power;
  slopes.noise.Add(OfLogarithm(slopes, std::max(std::abs(claimed), 1.0)),
                   kLikelyLogC * kLikelyLogC);
  for (Step& step : slopes.steps) step.slope -= AxisSign(claim.declared) * claim.exponent;

  Vector regressor =
      slopes.Shape([&](const Knot& knot) { return std::log(slopes.last_t - knot.back); });
  const double unit = regressor[0];
  for (double& entry : regressor) entry /= unit;
  const Mixture mixture(slopes, regressor);
  const auto powers = [&](const Interval& last_slope) {
    return Interval{claimed + last_slope.lower / unit, claimed + last_slope.upper / unit};
  };
  const double power = claimed + mixture.Quantile(0.5) / unit;
  const double by_c = std::abs(power) * kMostLogC / slopes.last_t;
  return LogPowerFit{power,
                     powers(mixture.Central(kBeyondInterval)),
                     Hull(powers(mixture.Wide()), {power - by_c, power + by_c}),
                     {claim.order == Order::kBigO ? -HUGE_VAL : claimed - kLogPowerTolerance,
                      claim.order == Order::kOmega ? HUGE_VAL : claimed + kLogPowerTolerance}};
}

}  // namespace ratecheck::internal
