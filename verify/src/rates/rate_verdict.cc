#include "rates/rate_verdict.h"

#include <algorithm>
#include <cmath>

namespace ratecheck::internal {
namespace {

// The widths add, which holds whatever the two curves share.
Interval Difference(const Interval& first, const Interval& other) {
  return {first.lower - other.upper, first.upper - other.lower};
}

// Half of all exponents agree with a bound, and a vague fit lands among them by luck. So a fit too
// vague to confirm Theta confirms a bound only with its wide interval.
Verdict CompareExponents(const Interval& interval, const Interval& wide, const Interval& allowed,
                         double tolerance) {
  const bool vague = HalfWidth(interval) > tolerance;
  return Compare(vague ? wide : interval, wide, allowed);
}

Interval WithoutTolerance(Rate claim) {
  claim.tolerance = 0;
  return AllowedExponents(claim);
}

// A claim that names a logarithm is about its power. A power law that has yet to settle can pass
// for a high power of the logarithm, so only a curve that has settled refutes the claim.
Verdict VerdictOnLogarithm(const LogPowerFit& fit, const SlopeFit& slope, const Rate& claim) {
  const Verdict verdict = CompareExponents(fit.interval, fit.wide, fit.allowed, kLogPowerTolerance);
  const bool settled = HalfWidth(fit.interval) <= kLogPowerTolerance &&
                       HalfWidth(slope.interval) <= UsualTolerance(claim);
  return verdict == Verdict::kRefuted && !settled ? Verdict::kInconclusive : verdict;
}

}  // namespace

Verdict VerdictOnExponent(const SlopeFit& fit, const Rate& claim) {
  return CompareExponents(fit.interval, *fit.wide, AllowedExponents(claim), ToleranceOf(claim));
}

bool SettlesBeside(const SlopeFit& fit, const Rate& claim) {
  return HasDefaultTolerance(claim) &&
         Compare(fit.interval, *fit.wide, WithoutTolerance(claim)) == Verdict::kRefuted;
}

RateVerdict VerdictOn(const SlopeAnalysis& analysis, const Rate& claim) {
  RateVerdict found{VerdictOnExponent(analysis.fit, claim)};
  if (found.verdict == Verdict::kRefuted || !HasDefaultTolerance(claim)) return found;
  const Declarations& declared = claim.declared;
  if (IsJudgedOnItsLogarithm(claim)) {
    found.logarithm = FitLogPower(analysis, claim);
    found.verdict = found.logarithm ? VerdictOnLogarithm(*found.logarithm, analysis.fit, claim)
                                    : Verdict::kInconclusive;
  } else if (found.verdict == Verdict::kHolds && !declared.geometric &&
             !declared.unknown_log_power) {
    const std::optional<LogPowerFit> fit = FitLogPower(analysis, claim);
    if (fit && Compare(fit->interval, fit->interval, fit->allowed) == Verdict::kRefuted) {
      found = {Verdict::kInconclusive, Objection::kLogarithm, fit};
    }
  }
  if (found.verdict == Verdict::kHolds && SettlesBeside(analysis.fit, claim)) {
    found.verdict = Verdict::kInconclusive;
    found.objection = Objection::kOtherExponent;
  }
  return found;
}

std::optional<double> LeastTolerance(const SlopeFit& fit, const Rate& claim) {
  const Interval exact = WithoutTolerance(claim);
  const auto reach = [&](const Interval& interval) {
    return std::max({exact.lower - interval.lower, interval.upper - exact.upper, 0.0});
  };
  // A hair more, so that the claim holds at this very number however its sums round.
  const double least =
      std::min(std::max(reach(fit.interval), HalfWidth(fit.interval)), reach(*fit.wide)) *
          (1 + 1e-9) +
      1e-12;
  Rate within = claim;
  within.tolerance = least;
  if (VerdictOnExponent(fit, within) != Verdict::kHolds) return std::nullopt;
  return least;
}

ComparisonEvidence WeighComparison(const SlopeFit& first, const SlopeFit& other,
                                   const Comparison& claim) {
  const double tolerance = *claim.tolerance;
  Interval allowed{-tolerance, tolerance};
  if (claim.pace == Pace::kFaster) {
    allowed = AxisSign(claim.declared) > 0 ? Interval{-HUGE_VAL, -tolerance}
                                           : Interval{tolerance, HUGE_VAL};
  }
  return {first, other, Difference(first.interval, other.interval), allowed};
}

Interval WideDifference(const ComparisonEvidence& evidence) {
  return Difference(*evidence.first.wide, *evidence.other.wide);
}

Verdict VerdictOn(const ComparisonEvidence& evidence, double tolerance) {
  return CompareExponents(evidence.difference, WideDifference(evidence), evidence.allowed,
                          tolerance);
}

}  // namespace ratecheck::internal
