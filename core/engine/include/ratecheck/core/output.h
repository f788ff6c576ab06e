// Which iterate a run of T steps returns.
#pragma once

#include <cmath>
#include <cstdint>

namespace ratecheck::core {

// The plain averages end at iterate T - 1, as in Section 2.2 of the random-features paper.
enum class Output {
  kLast,         // Iterate T.
  kAverage,      // The mean of iterates 0 to T - 1.
  kTailAverage,  // The mean of iterates floor(T / 2) to T - 1.
  kEma,          // a <- decay a + (1 - decay) w after each step, from a = iterate 0.
};

inline constexpr double kDefaultEmaDecay = 0.999;

// The weight of iterate t in the moving average after all the steps.
[[nodiscard]] inline double EmaWeight(double decay, std::uint64_t t, std::uint64_t steps) {
  return (t == 0 ? 1 : 1 - decay) * std::pow(decay, static_cast<double>(steps - t));
}

// The first iterate in the mean, or T if there is no mean.
[[nodiscard]] constexpr std::uint64_t FirstAveraged(Output output, std::uint64_t steps) {
  if (output == Output::kLast) return steps;
  return output == Output::kTailAverage ? steps / 2 : 0;
}

}  // namespace ratecheck::core
