#include "slope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "advice.h"
#include "quantile_curve.h"
#include "screening.h"

namespace ratecheck::internal {
namespace {

// Where round-off is possible, a slope must collapse to a third to count as a floor; where it is
// likely, a tenth off is enough. Points within 50 times the floor are off by 2% or more, and go
// with it.
constexpr double kCollapsedSlope = 1.0 / 3;
constexpr double kFlaggingSlope = 0.9;
constexpr double kRoundOffClearance = 50;

// At most 25 sizes are kept: closer ones add cost and correlated wobble but hardly any range. The
// half keeps a regular grid of exactly 25 from being thinned by rounding.
constexpr double kMostGaps = 24.5;
// Over less than a factor of three, a power law cannot be told from any other smooth curve.
constexpr double kLeastRange = 3;
// Extrapolating the drift is rough, so advice on range stays between one doubling and two decades.
constexpr double kLeastRangeAdvice = 2;
constexpr double kMostRangeAdvice = 100;

std::optional<std::size_t> FindRoundOffFloor(const std::vector<LogPoint>& points) {
  double before = 0;
  for (std::size_t j = 1; j < points.size(); ++j) {
    const double value = points[j].value;
    const double decay = std::log(points[j - 1].value / value) / (points[j].t - points[j - 1].t);
    if ((value <= kRoundOffPossible && before > 0 && decay < kCollapsedSlope * before) ||
        (value <= kRoundOffLikely && decay < kFlaggingSlope * std::max(before, 1.0))) {
      return j;
    }
    before = decay;
  }
  return std::nullopt;
}

void ExcludeRoundOff(LogCurve& curve) {
  std::vector<LogPoint>& points = curve.points;
  const std::optional<std::size_t> first = FindRoundOffFloor(points);
  if (!first) return;
  const double floor = points[*first].value;
  const std::size_t total = points.size();
  points.resize(*first);
  while (!points.empty() && points.back().value < kRoundOffClearance * floor) points.pop_back();
  if (points.size() < kFewestSizes) {
    RejectData(fmt::format("a round-off floor near {:.2g} leaves {} of {} sizes, and a rate "
                           "needs {}",
                           floor, points.size(), total, kFewestSizes),
               "Add sizes at the coarse end, where the error is well above round-off; if the "
               "values are merely in small units, rescale them.");
  }
  curve.notes.push_back(fmt::format("A round-off floor near {:.2g} excludes {} of {} sizes.", floor,
                                    total - points.size(), total));
}

// A difference quotient's round-off grows as the step shrinks, and sets in far above the levels at
// which a floor is recognised. So does a real instability, which is why this is only a note.
void NoteTurnaround(const Curve& curve, LogCurve& logs) {
  constexpr double kLeastFall = 100;
  constexpr double kLeastRise = 3;
  const auto lowest = std::ranges::min_element(logs.points, {}, &LogPoint::value);
  if (lowest == logs.points.end() || logs.points.front().value < kLeastFall * lowest->value ||
      logs.points.back().value < kLeastRise * lowest->value) {
    return;
  }
  logs.notes.push_back(
      fmt::format("The values fall to {:.2g} at {} and then rise again. If that is round-off, stop "
                  "well before that size.",
                  lowest->value, SizeLabel(curve, lowest->size)));
}

void Thin(LogCurve& curve) {
  if (curve.points.empty()) return;
  const double least_gap = (curve.points.back().t - curve.points.front().t) / kMostGaps;
  std::vector<LogPoint> kept;
  for (LogPoint& point : std::views::reverse(curve.points)) {
    if (kept.empty() || kept.back().t - point.t >= least_gap) kept.push_back(std::move(point));
  }
  if (kept.size() < curve.points.size()) {
    curve.notes.push_back(fmt::format("The fit uses {} of {} sizes, evenly spaced on a log scale.",
                                      kept.size(), curve.points.size()));
  }
  std::ranges::reverse(kept);
  curve.points = std::move(kept);
}

void ScreenRange(const LogCurve& curve) {
  const std::size_t count = curve.points.size();
  const double range = count == 0 ? 1 : std::exp(curve.points.back().t - curve.points.front().t);
  // The slack lets sizes such as 10, 20, 30 pass whichever way their logarithms round.
  if (count >= kFewestSizes && range >= kLeastRange * (1 - 1e-12)) return;
  const double factor = std::max(kLeastRangeAdvice, std::ceil(kLeastRange / range));
  throw Undecidable(
      fmt::format("a rate needs {} sizes that span a factor of {:g}, and the data have {} that "
                  "span {:.3g}",
                  kFewestSizes, kLeastRange, count, range),
      {.range_factor = factor,
       .runs_cannot_help = true,
       .text = fmt::format("Extend the range by a factor of {:g} or more; 7 sizes over two decades "
                           "usually settle a rate.",
                           factor)});
}

// Leaves the curve divided by the fitted logarithm, as a declared one would.
Bracket FitLogPower(LogCurve& curve, int looks) {
  if (curve.points.size() < kFewestSizesForLogPower) {
    RejectData(fmt::format("fitting the power of a logarithm needs {} sizes, and the data have {}",
                           kFewestSizesForLogPower, curve.points.size()),
               "Measure more sizes, or declare the power.");
  }
  const Bracket bracket = BracketWithLogPower(curve, looks);
  for (LogPoint& point : curve.points) point.z -= *bracket.log_power * std::log(point.t);
  return bracket;
}

Bracket ChooseBracket(const LogCurve& curve, int looks) {
  const std::optional<Bracket> local = BracketByLocalSlopes(curve);
  return local ? *local : BracketByWindow(curve, looks);
}

SlopeFit ToFit(const LogCurve& curve, const Bracket& bracket, double sign) {
  const auto [lower, upper] = bracket.interval;
  SlopeFit fit{.slope = sign * bracket.slope,
               .interval = sign > 0 ? bracket.interval : Interval{-upper, -lower},
               .guard = bracket.guard,
               .window = bracket.window,
               .log_power = bracket.log_power};
  const LogPoint* before = nullptr;
  for (const LogPoint& point : curve.points) {
    const double value = std::exp(point.z);
    const double variance = Covariance(point, point);
    fit.points.push_back(
        {point.size, std::exp(sign * point.t), {value, value * std::sqrt(variance)}});
    if (before != nullptr) {
      const double gap = point.t - before->t;
      const double rise_variance =
          variance + Covariance(*before, *before) - 2 * Covariance(*before, point);
      fit.points.back().local_slope = {sign * (point.z - before->z) / gap,
                                       std::sqrt(std::max(rise_variance, 0.0)) / gap};
    }
    before = &point;
  }
  return fit;
}

}  // namespace

void CheckDeclarations(const Declarations& declared) {
  CheckArgument(std::isfinite(declared.log_power), "log_power", declared.log_power, "finite");
  CheckArgument(std::isfinite(declared.floor), "floor", declared.floor, "finite");
  CheckArgument(!declared.unknown_floor || declared.floor == 0, "floor", declared.floor,
                "left out when the floor is unknown");
  CheckArgument(!declared.unknown_log_power || declared.log_power == 0, "log_power",
                declared.log_power, "left out when the power is unknown");
  if (const auto quantile = declared.quantile) {
    CheckArgument(*quantile > 0 && *quantile < 1, "quantile", *quantile, "between 0 and 1");
  }
}

SlopeAnalysis AnalyzeSlope(const Curve& curve, const Declarations& declared,
                           const JudgeOptions& options) {
  ScreenDivergence(curve, declared.quantile ? 1 - *declared.quantile : options.allowed_divergence);
  ScreenCurve(curve);
  if (!declared.limit && !declared.clock && curve.points().back().size <= 1) {
    RejectData("no size is above 1, and the claim does not say whether they tend to 0",
               fmt::format("Declare the limit: end a rate in text with 'as {} -> 0', or add limit "
                           "= 0 to a claim file's prediction.",
                           curve.size_name()));
  }
  LogCurve logs = declared.quantile ? TakeLogs(QuantileCurve(curve, *declared.quantile), declared)
                                    : TakeLogs(curve, declared);
  if (logs.exact && options.may_round_off) {
    ExcludeRoundOff(logs);
    NoteTurnaround(curve, logs);
  }
  Thin(logs);
  ScreenRange(logs);
  const Bracket bracket = declared.unknown_log_power ? FitLogPower(logs, options.looks)
                                                     : ChooseBracket(logs, options.looks);
  return {ToFit(logs, bracket, AxisSign(declared)), bracket, logs.exact, logs.notes};
}

Verdict Compare(const Interval& interval, const Interval& allowed, double guard) {
  if (allowed.Contains(interval.lower) && allowed.Contains(interval.upper)) return Verdict::kHolds;
  const bool outside =
      interval.lower > allowed.upper + guard || interval.upper < allowed.lower - guard;
  return outside ? Verdict::kRefuted : Verdict::kInconclusive;
}

Advice AdviseOnSlope(const Curve& curve, const SlopeAnalysis& analysis, double tolerance) {
  // The aim is an interval that leaves half the tolerance free on either side.
  const Bracket& bracket = analysis.bracket;
  double replicates = 1;
  if (bracket.noise > tolerance / 4) {
    replicates = std::max<double>(kReplicateGrowth, std::pow(2 * bracket.noise / tolerance, 2));
  }
  double range = 1;
  if (std::isinf(bracket.interval.upper - bracket.interval.lower)) {
    range = bracket.open_range_factor;
  } else if (bracket.drift > tolerance / 2) {
    range = std::clamp(std::pow(2 * bracket.drift / tolerance, 1 / bracket.settling_rate),
                       kLeastRangeAdvice, kMostRangeAdvice);
  }
  const bool at_edge = replicates == 1 && range == 1;
  Advice advice =
      at_edge ? Advise(curve, analysis.exact ? 1 : kReplicateGrowth, bracket.open_range_factor)
              : Advise(curve, replicates, range);
  if (at_edge) {
    advice.text.insert(0, "The exponent is at the edge of the tolerance, and may stay there. ");
  }
  advice.runs_cannot_help = analysis.exact;
  return advice;
}

}  // namespace ratecheck::internal
