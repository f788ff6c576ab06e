// A true claim holds once its interval's half-width h, and the error of the interval's centre, fit
// into the tolerance together. More runs shrink both, and more range shrinks the drift. `calibrate`
// measures how often following this advice succeeds, and how much less would have done.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "curves/screening.h"
#include "rates/rate_verdict.h"

namespace ratecheck::internal {
namespace {

// Extrapolating the drift is rough, so advice on range stays between one doubling and two decades.
constexpr double kLeastRangeAdvice = 2;
constexpr double kMostRangeAdvice = 100;
// A curve that bends more and more says nothing about where it will stop; a decade is a fair try.
constexpr double kRangeForACrossover = 10;
// Four decades usually leave corrections well within the default tolerance.
constexpr double kAmpleRange = 9999;
// Two more halvings give two more slopes, enough to see which way they go.
constexpr double kRangeAtTheEdge = 4;
// Fewer leave the noise itself too uncertain.
constexpr double kFewestSeeds = 5;

// In words that can be checked against the column of local slopes.
std::string Reason(const SlopeAnalysis& analysis) {
  const Explanation& cause = analysis.heaviest;
  if (cause.trend == Kind::kEmerging) return "The curve bends more and more towards its end. ";
  if (cause.scatter != Kind::kNone && cause.spread > std::abs(cause.limit - cause.end_slope)) {
    return analysis.exact ? "The local slopes scatter. "
                          : "The local slopes scatter by more than their noise. ";
  }
  return cause.trend == Kind::kNone ? "" : "The local slopes have not settled. ";
}

// By what factor to extend the sizes, so that the drift takes no more than a quarter of the
// tolerance.
double RangeNeeded(const SlopeAnalysis& analysis, double tolerance, bool noisy) {
  const Explanation& cause = analysis.heaviest;
  const SlopeFit& fit = analysis.fit;
  if (cause.trend == Kind::kEmerging) return kRangeForACrossover;
  // Noise widens both sides alike, so only what is lopsided is drift that the data show.
  const double above = fit.interval.upper - fit.slope;
  const double below = fit.slope - fit.interval.lower;
  const double drift = std::max(above, below) - (noisy ? 2 * std::min(above, below) : 0);
  const double rate = cause.trend == Kind::kFading ? std::min(cause.rate, 1.0) : 1;
  const double excess = 4 * drift / tolerance;
  return excess > 1 ? std::clamp(std::pow(excess, 1 / rate), kLeastRangeAdvice, kMostRangeAdvice)
                    : 1;
}

// The interval's own width varies much from draw to draw. This factor takes it most of the way to
// what it typically is, which is a multiple of the standard error of a straight line.
double TowardsTypicalWidth(const SlopeAnalysis& analysis) {
  constexpr double kStandardErrors = 2.7;
  if (analysis.exact) return 1;
  // With the noise L L', the mean slope has the precision |L^-1 1|^2.
  SymmetricMatrix noise = analysis.slopes.noise;
  Vector whitened(noise.Factor());
  double precision = 0;
  for (std::size_t i = 0; i < whitened.size(); ++i)
    precision += std::pow(noise.Solve(i, 1, whitened), 2);
  const double typical = kStandardErrors * analysis.stretch / std::sqrt(precision);
  return precision > 0 ? std::pow(typical / HalfWidth(analysis.fit.interval), 2.0 / 3) : 1;
}

// By what factor to multiply the runs, if the sizes are extended by `range`. Less noise uncovers
// drift that it hid. That is of the size of the default tolerance, so on the way down to that, h
// shrinks as the cube root of the runs, and far above it as the square root.
double RunsNeeded(const SlopeAnalysis& analysis, double tolerance, double width_in_tolerances,
                  double range) {
  constexpr double kHalfWidthsInATolerance = 2.1;
  const double length = analysis.slopes.steps.back().far.back;
  const double gain = std::sqrt(length / (length + std::log(range)));
  const double root = 2 + std::min(DefaultTolerance(0) * analysis.stretch / tolerance, 1.0);
  return std::pow(
      kHalfWidthsInATolerance * gain * TowardsTypicalWidth(analysis) * width_in_tolerances, root);
}

Advice Plan(const Curve& curve, const SlopeAnalysis& analysis, double tolerance,
            double width_in_tolerances) {
  if (analysis.doubt) return *analysis.doubt;
  if (analysis.ends_at_round_off) {
    return {.runs_cannot_help = true,
            .text =
                "The last values are at round-off, so further sizes would show nothing. Add "
                "sizes between those above it or at the coarse end, or use more precision."};
  }
  if (!analysis.fit.factor && SlopeBeforeAPlunge(analysis.slopes, analysis.heaviest.end_slope)) {
    Advice advice = Advise(curve, 1, kRangeForACrossover);
    advice.text =
        "Only the last local slope plunges. If that is noise, add seeds. If a schedule ends there, "
        "judge the last values of runs of several lengths. " +
        advice.text;
    advice.runs_cannot_help = analysis.exact;
    return advice;
  }
  const bool one_run = analysis.like_one_run && !curve.has_runs();
  const bool noisy = !analysis.exact || one_run;
  double range = RangeNeeded(analysis, tolerance, noisy);
  std::string reason = range > 1 ? Reason(analysis) : "";
  const bool drifts = range > 1;
  // Over a short range noise can hide any drift, and more runs would only bring that out.
  if (noisy) {
    const double length = analysis.slopes.steps.back().far.back;
    range = std::max(range, std::min(kAmpleRange / std::exp(length), kMostRangeAdvice));
  }
  // A geometric rate's sizes count evenly, so doubling them adds as much as the whole range.
  if (analysis.fit.factor) range = std::min(range, kLeastRangeAdvice);
  double runs =
      noisy ? std::max(RunsNeeded(analysis, tolerance, width_in_tolerances, range), 1.0) : 1;
  if (one_run) {
    Advice advice{std::max(std::ceil(runs), kFewestSeeds), std::ceil(range), true};
    advice.text = fmt::format(
        "The local slopes scatter as those of one random run do. If it is one, add seeds: run "
        "about "
        "{:.0f} in all, and give each with its seed. {}",
        advice.replicate_factor,
        range > 1 ? Advise(curve, 1, range).text : "If it is not, add sizes.");
    return advice;
  }
  if (runs == 1 && !drifts) {
    reason = "The exponent is at the edge of the tolerance, and may stay there. ";
    runs = noisy ? kReplicateGrowth : 1;
    range = analysis.fit.factor ? kLeastRangeAdvice : std::max(range, kRangeAtTheEdge);
  }
  Advice advice = Advise(curve, runs, range);
  advice.text.insert(0, reason);
  advice.runs_cannot_help = analysis.exact;
  return advice;
}

Advice AdviseOnObjection(const SlopeAnalysis& analysis, const Rate& claim,
                         const RateVerdict& found) {
  const std::string seen =
      found.objection == Objection::kLogarithm
          ? fmt::format(
                "The ratio to the claim keeps {}, as it does with a missing logarithm or "
                "a slightly wrong exponent",
                found.logarithm->power > claim.declared.log_power ? "growing" : "falling")
          : std::string(claim.declared.geometric
                            ? "The factors have settled beside the claimed one, as they also do "
                              "with a further power such as the k in k 0.9^k"
                            : "The slopes have settled beside the claimed exponent");
  const bool extends = !analysis.ends_at_round_off;
  return {.range_factor = extends ? kRangeForACrossover : 1,
          .runs_cannot_help = analysis.exact,
          .text = fmt::format("{}, and the default tolerance is only for corrections that fade. "
                              "Mend the claim, or state a tolerance if it is close enough.{}",
                              seen,
                              extends ? " If this should fade later, extend the sizes towards the "
                                        "limit by a factor of 10."
                                      : "")};
}

}  // namespace

Advice AdviseOnSlope(const Curve& curve, const SlopeAnalysis& analysis, double tolerance) {
  return Plan(curve, analysis, tolerance, HalfWidth(analysis.fit.interval) / tolerance);
}

Advice AdviseOnRate(const Curve& curve, const SlopeAnalysis& analysis, const Rate& claim,
                    const RateVerdict& found) {
  if (found.objection != Objection::kNone && !analysis.doubt) {
    return AdviseOnObjection(analysis, claim, found);
  }
  const SlopeFit& fit = analysis.fit;
  if (found.logarithm) {
    return Plan(curve, analysis, kLogPowerTolerance / analysis.slopes.last_t,
                HalfWidth(found.logarithm->interval) / kLogPowerTolerance);
  }
  // A geometric fit without a claim has no tolerance of its own.
  const double tolerance =
      claim.exponent == 0 && fit.factor
          ? ToleranceOf(
                {.exponent = fit.slope, .tolerance = claim.tolerance, .declared = claim.declared})
          : ToleranceOf(claim);
  const Interval allowed = AllowedExponents(claim);
  double width = HalfWidth(fit.interval) / tolerance;
  // A bound with room to spare holds as soon as the wide interval fits into that room.
  const double room = std::min(allowed.upper - fit.slope, fit.slope - allowed.lower);
  if (room > tolerance) width = std::min(width, HalfWidth(*fit.wide) / room);
  Advice advice = Plan(curve, analysis, tolerance, width);
  if (Compare(fit.interval, fit.interval, allowed) != Verdict::kInconclusive) {
    advice.text.insert(0, fmt::format("The wide interval {} leaves it open. ",
                                      fit.factor ? FactorText(*fit.wide) : ToString(*fit.wide)));
  }
  return advice;
}

}  // namespace ratecheck::internal
