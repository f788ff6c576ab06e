#include <algorithm>
#include <cmath>

#include "readings.h"

namespace ratecheck::rates {

void DropUnresolvedEnd(std::vector<Reading>& readings, const std::string& quantity, Notes& notes) {
  constexpr double kFewestUnits = 4.5;  // Of the last digit. Fewer may be off by over 10%.
  const bool falls = readings.front().y > readings.back().y;
  const auto at = [&](std::size_t k) { return readings[falls ? k : readings.size() - 1 - k]; };
  int decimals = 0;
  const auto is_whole = [&](const Reading& r) {
    return std::abs(std::remainder(r.y * std::pow(10, decimals), 1)) < 1e-6 &&
           (r.y == 0 || r.y * std::pow(10, decimals) > 0.5);
  };
  while (decimals < 13 && !std::ranges::all_of(readings, is_whole)) ++decimals;
  const double unit = std::pow(10, -decimals);
  std::size_t kept = 0;
  while (kept < readings.size() && at(kept).y >= kFewestUnits * unit) ++kept;
  if (decimals == 0 || decimals == 13 || kept < 3 || at(readings.size() - 1).y > 1.5 * unit) return;
  // A floor that the digits do show is part of the curve.
  const Reading last = at(kept - 1);
  const double slope =
      std::log(last.y / at(kept / 2 - kept % 2).y) / std::log(last.x / at(kept / 2 - kept % 2).x);
  for (std::size_t k = kept; k < readings.size(); ++k) {
    const double expected = last.y * std::pow(at(k).x / last.x, slope);
    if (!(std::abs(at(k).y - expected) <= unit / 2 + expected / 5)) return;
  }
  notes.push_back(
      fmt::format("{} is printed to {} decimals, too few for its {} smallest values. They "
                  "agree with the others, and were left out; print more digits.",
                  quantity, decimals, readings.size() - kept));
  if (!falls) readings.erase(readings.begin(), readings.end() - static_cast<std::ptrdiff_t>(kept));
  readings.resize(kept);
}

}  // namespace ratecheck::rates
