#include "curves/log_curve.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace ratecheck::internal {
namespace {

// A smaller swing of ln(value) is no more than the wobble that the fit allows for.
constexpr double kLeastSwing = 0.1;
// Fewer peaks leave too few slopes between them.
constexpr std::size_t kFewestPeaks = 5;
// The scatter on a floor is no oscillation of the method, so peaks count only this far above it.
constexpr double kClearOfTheFloor = 100;

// The peaks about a line of this slope, each with a dip on both sides.
std::vector<std::size_t> Peaks(std::span<const LogPoint> points, double slope) {
  const auto height = [&](std::size_t i) { return points[i].z - slope * points[i].t; };
  std::vector<std::size_t> peaks;
  std::size_t extreme = 0;
  double direction = -1;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double advance = direction * (height(i) - height(extreme));
    if (advance < -kLeastSwing) {
      if (direction > 0) peaks.push_back(extreme);
      direction = -direction;
    }
    if (advance > 0 || advance < -kLeastSwing) extreme = i;
  }
  return peaks;
}

}  // namespace

void KeepPeaks(LogCurve& curve) {
  std::vector<LogPoint>& points = curve.points;
  if (points.empty()) return;
  const double floor = std::ranges::min(points, {}, &LogPoint::value).value;
  const auto last_clear = std::ranges::find_if(
      points | std::views::reverse,
      [&](const LogPoint& point) { return point.value > kClearOfTheFloor * floor; });
  if (std::distance(last_clear, points.rend()) < 2) return;
  const std::vector<std::size_t> peaks =
      Peaks(points, (last_clear->z - points[0].z) / (last_clear->t - points[0].t));
  if (peaks.size() < kFewestPeaks || points[peaks[1]].t > last_clear->t) return;

  // A stretch that is far from any peak does not oscillate, and stays as it is.
  std::vector<double> periods;
  for (std::size_t k = 1; k < peaks.size(); ++k) {
    periods.push_back(points[peaks[k]].t - points[peaks[k - 1]].t);
  }
  std::ranges::sort(periods);
  const double reach = 2 * periods[periods.size() / 2];
  std::vector<LogPoint> kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto next = std::ranges::lower_bound(peaks, i);
    const bool near = (next != peaks.end() && points[*next].t - points[i].t <= reach) ||
                      (next != peaks.begin() && points[i].t - points[next[-1]].t <= reach);
    if (!near || (next != peaks.end() && *next == i)) kept.push_back(points[i]);
  }
  points = std::move(kept);
  curve.oscillates = true;
  curve.notes.emplace_back("The values oscillate, so the fit follows their peaks.");
}

}  // namespace ratecheck::internal
