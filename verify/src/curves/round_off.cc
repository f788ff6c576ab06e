// Finds where an exact table meets round-off. It has a floor where it falls by a factor of 30 or
// more and then flattens at once.
// - A floor below 1e-10, or 1e-11 of the largest value, is that of doubles. One below 1e-4 whose
//   values jump up and down is that of single precision. Both also need a fall by a factor of
//   3,000, unless the floor is of doubles and jumps. Their rows are left out.
// - So are those where a clean power law turns into a rise like 1/step to 1/step^4, at any level.
//   That is cancellation. If the size is no step, the rise must be a little jagged.
// - Any other floor below 1e-4 may as well be a method that stalls or turns unstable, so the
//   intervals span the fits with and without it. A higher one is part of the curve.
// - An exact zero is round-off after three sizes or more that fall by a factor of 1e4. Values are
//   not round-off just for being small, unless all lie between 1e-18 and 1e-13 and do not fall.
#include "curves/log_curve.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "curves/screening.h"

namespace ratecheck::internal {
namespace {

// The levels at which errors meet round-off: in absolute terms for a problem of order one, and
// relative to the largest error for one in other units.
struct Precision {
  double absolute;
  double relative;

  [[nodiscard]] bool Reaches(double value, double highest) const {
    return value <= absolute || value <= relative * highest;
  }
};
constexpr Precision kDouble{kRoundOffPossible, 1e-11};
constexpr Precision kSingle{1e-4, 1e-4};
// Here double-precision round-off is the rule, and a slope that merely flags is its first sign.
constexpr Interval kAroundEpsilon{1e-18, 1e-12};

// A slope has collapsed at a third of what it was, and flags at nine tenths.
constexpr double kCollapsed = 1.0 / 3;
constexpr double kFlagging = 0.9;
// A tail that falls faster than this is a rate of its own, unless it is at the level of doubles.
constexpr double kSteepestFloor = 0.4;
// The fall before a floor, and the band in which the values on it scatter.
constexpr double kLeastFall = 30;
constexpr double kBand = 100;
// Single precision ends near 1e-7. Close to that, last slopes that have lost a quarter may be the
// start of its floor.
constexpr Interval kAroundSingleEpsilon{1e-9, 1e-5};
constexpr double kFalling = 0.75;
// Points within 50 times the floor are off by 2% or more, and go with it. A table that has too few
// others keeps those down to 8 times, which the fit can allow for.
constexpr double kClearance = 50;
constexpr double kLeastClearance = 8;
constexpr std::size_t kEnoughPoints = 4;

double Decay(const LogPoint& from, const LogPoint& to) {
  return std::log(from.value / to.value) / (to.t - from.t);
}

bool IsNearRoundOff(const LogPoint& point) {
  return kAroundEpsilon.Contains(point.value) || kAroundSingleEpsilon.Contains(point.value);
}

// Round-off jumps up and down, or repeats one number. A method that stalls creeps to its level.
bool IsErratic(std::span<const LogPoint> tail) {
  const auto rise = std::ranges::adjacent_find(tail, std::less_equal{}, &LogPoint::value);
  const auto fall = std::ranges::adjacent_find(tail, std::greater_equal{}, &LogPoint::value);
  return rise != tail.end() && fall != tail.end();
}

// Whether the fall from point `top` ends at point `i`.
bool EndsAt(std::span<const LogPoint> points, std::size_t top, std::size_t i) {
  const double highest = points[top].value;
  const double level = std::min(points[i].value, points[i + 1].value);
  const double before = Decay(points[top], points[i]);
  const double after = std::max(Decay(points[i], points[i + 1]), Decay(points[i], points.back()));
  if (kAroundEpsilon.Contains(level) &&
      after < kFlagging * std::min(before, Decay(points[i - 1], points[i]))) {
    return true;
  }
  if (kDouble.Reaches(level, highest)) return after < kCollapsed * before;
  if (!kSingle.Reaches(level, highest)) return false;
  if (after < std::min(kCollapsed * before, kSteepestFloor)) return true;

  if (level > kAroundSingleEpsilon.upper ||
      points[i + 1].value > kLeastClearance * points.back().value) {
    return false;
  }
  std::size_t start = i - 1;  // Of the latest long fall, since the first rows may be steeper.
  while (start > top && points[start].value < kLeastFall * points[i].value) --start;
  return after < kFalling * std::min(before, Decay(points[start], points[i]));
}

// The iterates of a method may dip and come back. Where they do so above the floor too, a floor has
// to last while the fall before it would have crossed its band twice.
bool MayBeADip(std::span<const LogPoint> points, std::size_t i, bool oscillates) {
  const auto rises = [&](const LogPoint& a, const LogPoint& b) {
    return b.value > a.value && b.value > kBand * points[i].value;
  };
  return (oscillates || std::ranges::adjacent_find(points, rises) != points.end()) &&
         Decay(points[0], points[i]) * (points.back().t - points[i].t) < 2 * std::log(kBand);
}

// A random run dips and rises all along, and a deep dip is no floor.
bool IsRagged(std::span<const LogPoint> fall) {
  std::size_t rises = 0;
  for (std::size_t k = 1; k < fall.size(); ++k) rises += fall[k].value > fall[k - 1].value ? 1 : 0;
  return rises > 1 && 5 * rises > fall.size();
}

// Whether `steps` steps from point `i` on fall at one rate, within this share of it.
bool FallsSteadily(std::span<const LogPoint> points, std::size_t i, std::size_t steps,
                   double share) {
  if (i + steps >= points.size()) return false;
  const double decay = Decay(points[i], points[i + steps]);
  for (std::size_t k = i; k < i + steps; ++k) {
    if (std::abs(Decay(points[k], points[k + 1]) - decay) > share * decay) return false;
  }
  return decay > kSteepestFloor;
}

// Whether a clean power law of its own follows point `i`, as a slightly wrong coefficient makes.
// Round-off gives two like slopes by luck, so these must end a bend that is smooth.
bool HasCleanTail(std::span<const LogPoint> points, std::size_t i) {
  bool smooth = true;
  for (std::size_t k = i; k + 2 < points.size(); ++k) {
    if (FallsSteadily(points, k, 3, 0.05) || (smooth && FallsSteadily(points, k, 2, 0.03))) {
      return true;
    }
    smooth = smooth && Decay(points[k + 1], points[k + 2]) < Decay(points[k], points[k + 1]);
  }
  return false;
}

// So many first points, of those up to `onset`, are well above the floor.
std::size_t CountClear(std::span<const LogPoint> points, std::size_t onset, double level) {
  std::size_t clean = onset + 1;
  while (clean > 0 &&
         points[clean - 1].value < (clean > kEnoughPoints ? kClearance : kLeastClearance) * level) {
    --clean;
  }
  return clean;
}

// A quotient of differences has the error a h^p + eps / h^q, with q the order of the derivative. So
// a clean power law turns into a rise, at a level that depends on p and q as much as on eps.
std::optional<RoundOff> FindCancellation(std::span<const LogPoint> points, bool of_step) {
  constexpr Interval kGrowth{0.5, 4.5};
  constexpr double kLeastRise = 8;
  constexpr double kJagged = 0.1;  // The mean change of slope. A method's own rise is smooth.
  // The first value from which there is such a rise, without a lower one in between.
  std::size_t low = 0;
  std::size_t high = 0;
  for (; high < points.size(); ++high) {
    if (points[high].value < points[low].value) low = high;
    if (low >= 3 && points[high].value > kLeastRise * points[low].value) break;
  }
  if (high == points.size()) return std::nullopt;
  const std::span<const LogPoint> tail = points.subspan(low);
  const std::size_t clean = CountClear(points, low, tail[0].value);
  if (clean < 3 || !FallsSteadily(points, clean - 3, 2, 0.1) || IsRagged(points.first(clean)))
    return std::nullopt;
  // An error that changes its sign dips and rises too, but only back to its old line.
  const LogPoint& peak = *std::ranges::max_element(tail, {}, &LogPoint::value);
  const LogPoint& before = points[clean - 1];
  const double line =
      before.value * std::exp(-Decay(points[clean - 3], before) * (tail.back().t - before.t));
  if (tail.size() < 3 || tail.back().value < kBand * line || HasCleanTail(points, low) ||
      !kGrowth.Contains(-Decay(tail[0], peak))) {
    return std::nullopt;
  }
  double bends = 0;
  for (std::size_t k = 2; k + 1 < tail.size(); ++k) {
    bends += std::abs(Decay(tail[k], tail[k + 1]) - Decay(tail[k - 1], tail[k]));
  }
  const bool jagged = bends > kJagged * static_cast<double>(tail.size() - 3);
  if (!of_step && !jagged) return std::nullopt;
  return RoundOff{low, clean, tail[0].value, !kDouble.Reaches(tail[0].value, points[0].value),
                  true};
}

RoundOff Describe(std::span<const LogPoint> points, std::size_t onset, double highest,
                  double growth) {
  // The floor may take two more steps to be reached.
  const double level =
      std::ranges::min(points.subspan(onset) | std::views::take(4), {}, &LogPoint::value).value;
  const bool of_doubles = kDouble.Reaches(level, highest);
  const double top = std::ranges::max(points.subspan(onset + 1), {}, &LogPoint::value).value;
  const auto grows_as_round_off = [&](const LogPoint& point) {
    return point.value <= kBand * level * std::exp(growth * (point.t - points[onset].t));
  };
  const bool stays =
      top <= kBand * level ||
      (of_doubles && std::ranges::all_of(points.subspan(onset + 1), grows_as_round_off)) ||
      (of_doubles && top <= kBand * kDouble.absolute && top * kLeastFall <= highest);
  const bool deep = level * kBand * kLeastFall <= highest;
  const bool erratic = IsErratic(points.subspan(onset + 1));
  return {onset, CountClear(points, onset, level), level, !of_doubles,
          stays && ((of_doubles && (deep || erratic)) || (deep && erratic))};
}

}  // namespace

std::optional<RoundOff> FindRoundOff(const LogCurve& curve, const Declarations& declared) {
  const bool geometric = declared.geometric;
  const std::span<const LogPoint> points = curve.points;
  // A difference quotient divides its round-off by the step, and a second difference by its square.
  const double growth = geometric ? 0 : 2;
  if (points.empty()) return std::nullopt;
  if (!geometric) {
    if (auto found = FindCancellation(points, AxisSign(declared) < 0)) return found;
  }
  std::vector<double> lowest_after(points.size(), points.back().value);
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    lowest_after[i - 1] = std::min(lowest_after[i], points[i].value);
  }
  std::size_t top = 0;
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    if (points[i].value > points[top].value) top = i;
    const double highest = points[top].value;
    const double level = std::min(points[i].value, points[i + 1].value);
    if (top == i || level * kLeastFall > highest || level > kBand * lowest_after[i]) continue;

    if (geometric && MayBeADip(points.subspan(top), i - top, curve.oscillates)) continue;
    if (!geometric && !kDouble.Reaches(level, highest) &&
        IsRagged(points.subspan(top, i - top + 1)))
      continue;
    if (EndsAt(points, top, i) && !HasCleanTail(points, i))
      return Describe(points, i, highest, growth);
  }
  return std::nullopt;
}

bool EndsNearRoundOff(std::span<const LogPoint> points) {
  return !points.empty() && IsNearRoundOff(points.back());
}

bool EndsAtEpsilon(std::span<const LogPoint> points) {
  return !points.empty() && kAroundEpsilon.Contains(points.back().value) &&
         points.front().value > kLeastFall * points.back().value;
}

bool EndsLikeRoundOff(std::span<const LogPoint> points) {
  const auto above = std::ranges::find_if_not(points | std::views::reverse, IsNearRoundOff);
  const std::span<const LogPoint> tail(above.base(), points.end());
  return IsErratic(tail) ||
         (tail.size() > 2 && Decay(tail[1], tail.back()) < kCollapsed * Decay(tail[0], tail[1]) &&
          Decay(tail[0], tail[1]) > kSteepestFloor);
}

bool IsAllRoundOff(std::span<const LogPoint> points) {
  constexpr double kLeastTrueFall = 10;
  const auto at_epsilon = [](const LogPoint& point) {
    return point.value >= kAroundEpsilon.lower && point.value <= kAroundEpsilon.upper / 10;
  };
  return !points.empty() && std::ranges::all_of(points, at_epsilon) &&
         points.front().value < kLeastTrueFall * points.back().value;
}

}  // namespace ratecheck::internal
