// What the built-in simulations have in common. They run on the calling thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>

namespace ratecheck::core {

enum class Precision { kSingle, kDouble };

// A replicate's draws depend on the seed and its own number only, so its results are the same
// whichever range or thread it runs in.
struct ReplicateRange {
  std::uint64_t seed = 1;
  std::uint64_t first = 0;
  std::size_t count = 1;
  Precision precision = Precision::kSingle;
  // Called now and then with the share of the work done since the last call.
  std::function<void(double)> advance = [](double) {};
};

// The risk of a run that diverged.
inline constexpr double kDiverged = std::numeric_limits<double>::infinity();

// `risk`, or kDiverged if it is not finite or exceeds a million times `scale`, the risk and noise
// that the run began with. An unstable run need not overflow, least of all in double precision.
[[nodiscard]] double RiskOrDiverged(double risk, double scale);

// How many replicates run side by side in one vector. Fewer cost as much.
[[nodiscard]] std::size_t ReplicatesPerVector(Precision precision);

// The instruction set that was chosen for this processor.
[[nodiscard]] std::string VectorTarget();

}  // namespace ratecheck::core
