// Which iterate a run of T steps returns.
#pragma once

#include <cstdint>

namespace ratecheck::core {

// The averages end at iterate T - 1, as in Section 2.2 of the random-features paper.
enum class Output {
  kLast,         // Iterate T.
  kAverage,      // The mean of iterates 0 to T - 1.
  kTailAverage,  // The mean of iterates floor(T / 2) to T - 1.
};

// The first iterate in the mean, or T if there is no mean.
[[nodiscard]] constexpr std::uint64_t FirstAveraged(Output output, std::uint64_t steps) {
  if (output == Output::kLast) return steps;
  return output == Output::kAverage ? 0 : steps / 2;
}

}  // namespace ratecheck::core
