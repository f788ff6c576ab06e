#include "rates/slope.h"

#include <cmath>
#include <span>

#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

constexpr double kClearly = 3;

// The root of the squared misses of ln(value) about its straight line against `place(axis)`.
template <typename Function>
double Misses(std::span<const FitPoint> points, Function place) {
  const auto t = Mapped(points, [&](const FitPoint& point) { return place(point.axis); });
  const auto z =
      Mapped(points, [](const FitPoint& point) { return std::log(point.adjusted.mean); });
  return std::sqrt(Polynomial(t, z, 1).squares);
}

// How many times straighter the semi-log plot is. The later half shows it past a transient, and the
// whole curve through noise.
struct Advantage {
  double whole;
  double later;
};

Advantage AdvantageOfSemiLog(std::span<const FitPoint> points) {
  constexpr std::size_t kShortestPart = 5;
  while (!points.empty() && points.front().axis <= 0) points = points.subspan(1);
  const auto on = [](std::span<const FitPoint> part) {
    if (part.size() < kFewestSizes) return 1.0;
    return Misses(part, [](double x) { return std::log(x); }) /
           Misses(part, [](double x) { return x; });
  };
  const std::size_t half = std::min(points.size(), std::max(points.size() / 2, kShortestPart));
  return {on(points), on(points.last(half))};
}

}  // namespace

bool IsClearlyGeometric(const SlopeFit& fit) {
  // Any smooth curve is straight on some plot while it hardly moves, and a curve that bends on both
  // plots leaves its factor open.
  constexpr double kLeastChange = 1;
  constexpr double kWidestShare = 0.5;
  constexpr double kHardlyWorse = 0.58;
  const auto [whole, later] = AdvantageOfSemiLog(fit.points);
  const double change = fit.slope * (fit.points.back().axis - fit.points.front().axis);
  return std::abs(change) >= kLeastChange &&
         fit.interval.upper - fit.interval.lower <= kWidestShare * std::abs(fit.slope) &&
         (later > kClearly || (whole > kClearly && later > kHardlyWorse));
}

bool IsRatherAPowerLaw(const SlopeFit& fit) {
  const auto [whole, later] = AdvantageOfSemiLog(fit.points);
  return later < 1 / kClearly || (whole < 1 && later < kClearly);
}

bool LooksGeometric(const Curve& curve, Declarations declared, const JudgeOptions& options) {
  declared.geometric = true;
  const std::optional<SlopeFit> fit = FitSlope(curve, declared, options);
  return fit && IsClearlyGeometric(*fit);
}

bool LooksLikeLevels(const Curve& curve) {
  // No study refines more often than this, or by less than a quarter of the error a level.
  constexpr std::size_t kMostLevels = 16;
  constexpr double kMildestFactor = 0.75;
  // The secant method gains 1.6 times as many digits at each step as at the one before.
  constexpr double kSuperlinear = 1.5;
  const std::vector<Point>& points = curve.points();
  const auto skips = [](const Point& a, const Point& b) { return b.size != a.size + 1; };
  if (points.empty() || points.size() > kMostLevels ||
      points.front().size != std::round(points.front().size) ||
      std::ranges::adjacent_find(points, skips) != points.end()) {
    return false;
  }
  const std::optional<SlopeFit> fit = FitSlope(curve, {.geometric = true});
  if (!fit || fit->factor > kMildestFactor) return false;
  const auto steepens = [&](std::size_t back) {
    const std::size_t i = fit->points.size() - back;
    return i > 1 && fit->points[i].local_slope->mean <
                        kSuperlinear * std::min(fit->points[i - 1].local_slope->mean, 0.0);
  };
  return AdvantageOfSemiLog(fit->points).later > 1 && !(steepens(1) && steepens(2));
}

}  // namespace ratecheck::internal
