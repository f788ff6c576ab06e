#include "ratecheck/core/gaussian.h"

#include <algorithm>

#include "ratecheck/core/seeding.h"

namespace ratecheck::core {

GaussianStream::GaussianStream(std::uint64_t seed, std::uint64_t replicate, std::uint64_t purpose) {
  for (std::size_t lane = 0; lane < kGenerators; ++lane) {
    SeedLane(state_, lane, seed, replicate, purpose * kGenerators + lane);
  }
}

void GaussianStream::Fill(std::span<float> draws) {
  while (!draws.empty()) {
    std::size_t count = draws.size() - draws.size() % kRound;
    if (spare_count_ > 0) {
      count = std::min(spare_count_, draws.size());
      std::copy_n(spare_.end() - spare_count_, count, draws.begin());
      spare_count_ -= count;
    } else if (count > 0) {
      DrawRounds(count / kRound, draws.data());
    } else {
      DrawRounds(1, spare_.data());
      spare_count_ = kRound;
    }
    draws = draws.subspan(count);
  }
}

void GaussianStream::Fill(std::span<double> draws) {
  std::array<float, 32 * kRound> piece = {};
  while (!draws.empty()) {
    const std::span<float> singles = std::span(piece).first(std::min(piece.size(), draws.size()));
    Fill(singles);
    std::ranges::copy(singles, draws.begin());
    draws = draws.subspan(singles.size());
  }
}

}  // namespace ratecheck::core
