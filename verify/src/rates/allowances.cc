#include "rates/explanations.h"

#include <algorithm>
#include <cmath>

#include "curves/screening.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::internal {
namespace {

// So many standard deviations of a single slope may be chance.
constexpr double kByChance = 2.5;

// An iteration's error is a sum of geometric modes. Many close ones slow it down until the slowest
// rules, and it may pause on the way: on gradient descent with clustered eigenvalues, up to five
// times the slowing of the later half was still to come. Modes that oscillate can beat with the
// steps, which bends even the peaks, but hardly the line from the first to the last.
void AllowForOtherModes(const LogCurve& curve, const LocalSlopes& slopes, double end,
                        Interval& interval, Interval& wide) {
  constexpr double kLikelyToCome = 1;
  constexpr double kMostToCome = 5;
  const std::vector<Step>& steps = slopes.steps;
  const double last = steps.front().slope;
  const double between = steps[steps.size() / 4].slope;
  const double midway = steps[steps.size() / 2].slope;
  if (curve.oscillates) {
    const double overall = (curve.points.back().z - curve.points.front().z) / steps.back().far.back;
    wide = Hull(wide, {overall, overall});
  } else if (midway < between && between <= last && last < 0) {
    interval.upper = std::max(interval.upper, end + kLikelyToCome * (last - midway));
    wide.upper = std::max(wide.upper, end + kMostToCome * (last - midway));
  }
}

// Decay that is faster than any geometric rate has slopes that no cause explains, and so passes for
// scatter. But scatter seldom makes two large leaps in a row, so the factor does not go back.
void KeepWhatFasterDecayGained(const LogCurve& curve, const LocalSlopes& slopes, Interval& interval,
                               Interval& wide) {
  constexpr double kLeap = 1.4;
  constexpr double kLeastLastFall = 2;  // Errors against the last iterate leap, but by less.
  std::span<const Step> steps = slopes.steps;
  // Round-off may have cut the last step short.
  if (EndsAtEpsilon(curve.points) && steps[0].slope > kLeap * steps[1].slope)
    steps = steps.subspan(1);
  if (steps.size() < 3 || curve.oscillates || steps[0].slope * steps[0].gap() > -kLeastLastFall)
    return;
  const auto rises = [](const Step& step) { return step.slope >= 0; };
  if (std::ranges::any_of(steps, rises) || steps[0].slope > kLeap * steps[1].slope ||
      steps[1].slope > kLeap * steps[2].slope) {
    return;
  }
  interval.upper = std::min(interval.upper, steps[1].slope);
  wide.upper = std::min(wide.upper, steps[2].slope);
}

// The end of the curve must itself support a claim, so the interval reaches to the last local
// slope, less what noise and scatter could have done to it. Only round-off and a finest grid excuse
// more.
void AllowForTheLastSlope(const LogCurve& curve, const LocalSlopes& slopes, const Mixture& mixture,
                          Interval& interval) {
  const bool rounded =
      slopes.near_round_off && (slopes.IsStudy() || curve.points.back().value < kRoundOffPossible);
  if (rounded) return;
  const double chance =
      kByChance * slopes.widening *
      std::hypot(std::sqrt(slopes.noise(0, 0)), mixture.Mean(&Explanation::end_scatter));
  const double last = slopes.steps[0].slope;
  interval.upper = std::max(interval.upper, last - chance);
  if (mixture.Mean(&Explanation::finest_grid) < 0.5) {
    interval.lower = std::min(interval.lower, last + chance);
  }
}

// Scatter seldom puts six slopes in order. Where the last ones are, no interval reaches back beyond
// where they began to move, and their noise.
void KeepToTheirDirection(const LocalSlopes& slopes, Interval& interval) {
  constexpr std::size_t kFewestInOrder = 6;
  const std::vector<Step>& steps = slopes.steps;
  const double direction = steps[0].slope - steps[1].slope;
  std::size_t first = 1;
  while (first + 1 < steps.size() && direction * (steps[first].slope - steps[first + 1].slope) > 0)
    ++first;
  if (first + 1 < kFewestInOrder) return;
  const double noise = kByChance * std::hypot(std::sqrt(slopes.noise(first, first)), kLeastSpread);
  if (direction > 0) {
    interval.lower = std::min(std::max(interval.lower, steps[first].slope - noise), interval.upper);
  } else {
    interval.upper = std::max(std::min(interval.upper, steps[first].slope + noise), interval.lower);
  }
}

}  // namespace

std::optional<double> SlopeBeforeAPlunge(const LocalSlopes& slopes, double end) {
  constexpr double kLeastRatio = 3;
  constexpr double kLeastDrop = 1;
  if (slopes.steps.size() < 3) return std::nullopt;
  const double before = std::min(slopes.steps[1].slope, slopes.steps[2].slope) -
                        kByChance * slopes.widening * std::sqrt(slopes.noise(1, 1));
  if (end < kLeastRatio * before && end < before - kLeastDrop) return before;
  return std::nullopt;
}

Intervals IntervalsOf(const Mixture& mixture, const LogCurve& curve, const LocalSlopes& slopes,
                      bool geometric) {
  // Slopes that still move may go on to do so for about as long as the slowest usual correction. In
  // a long run that may be a logarithm, whose part k / t of the slope has t times its drift to go.
  constexpr double kHorizon = 4.5;
  const double horizon =
      slopes.IsStudy() || geometric ? kHorizon : std::max(kHorizon, slopes.last_t);
  const double end = mixture.Mean(&Explanation::end_slope);
  const double reached = end + horizon * mixture.Mean(&Explanation::drift);
  Interval interval = mixture.Central(kBeyondInterval);
  AllowForTheLastSlope(curve, slopes, mixture, interval);
  Interval wide = Hull(Hull(mixture.Wide(), interval), {reached, reached});
  for (Interval* either : {&interval, &wide}) KeepToTheirDirection(slopes, *either);
  // A plunge may be the end of a schedule, or one wrong value. It must not confirm a bound alone.
  if (const auto before = SlopeBeforeAPlunge(slopes, end); before && !geometric)
    wide.upper = std::max(wide.upper, *before);
  if (geometric && curve.exact) {
    AllowForOtherModes(curve, slopes, end, interval, wide);
    KeepWhatFasterDecayGained(curve, slopes, interval, wide);
  }
  // Each also holds the slope at the end, so that no verdict rests on extrapolation alone.
  return {Hull(interval, {end, end}), Hull(wide, {end, end})};
}

}  // namespace ratecheck::internal
