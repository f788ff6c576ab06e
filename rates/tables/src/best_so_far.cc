#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "ratecheck/input/pattern.h"
#include "ratecheck/verify/judgement.h"
#include "readings.h"

namespace ratecheck::rates {

// Each run moves one way only, and either the name says so, or it often stands still and then
// jumps. Rounding stands still too, but then moves by one in its last digit.
bool IsBestSoFar(const std::string& quantity, const std::vector<Reading>& readings) {
  constexpr std::size_t kFewestPauses = 3;
  struct Last {
    double y;
    bool paused = false;
  };
  std::unordered_map<std::uint64_t, Last> lasts;
  Interval steps{0, 0};
  bool jumps = false;
  std::size_t pauses = 0;
  for (const Reading& reading : readings) {
    const auto [last, is_new] = lasts.try_emplace(reading.run, Last{reading.y});
    if (is_new) continue;
    const double step = reading.y - std::exchange(last->second.y, reading.y);
    steps = {std::min(steps.lower, step), std::max(steps.upper, step)};
    if (steps.lower < 0 && steps.upper > 0) return false;
    if (std::exchange(last->second.paused, step == 0) && step != 0)
      jumps = jumps || std::abs(std::remainder(std::log10(std::abs(step)), 1.0)) > 1e-6;
    pauses += step == 0 ? 1 : 0;
  }
  const std::string name = Normalized(quantity);
  const bool named = "so far|cummin|incumbent|running m"_re.IsIn(name) ||
                     (pauses > 0 && R"(best|\bmin\b)"_re.IsIn(name));
  return named || (pauses >= kFewestPauses && jumps);
}

}  // namespace ratecheck::rates
