#include "ratecheck/core/gaussian.h"

#include <algorithm>

#include "ratecheck/core/seeding.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gaussian.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "gaussian-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ratecheck::core::HWY_NAMESPACE {

void DrawRounds(std::uint32_t* state, std::size_t rounds, float* draws) {
  constexpr std::size_t kGenerators = GaussianStream::kGenerators;
  // Narrow vectors pass over the output several times, so it goes in pieces that stay in cache.
  constexpr std::size_t kPiece = 64;
  const hn::CappedTag<float, kGenerators> d;
  for (std::size_t done = 0; done < rounds; done += kPiece) {
    for (std::size_t lane = 0; lane < kGenerators; lane += hn::Lanes(d)) {
      DrawPairs(d, state + lane, kGenerators, std::min(kPiece, rounds - done),
                draws + 2 * done * kGenerators + lane);
    }
  }
}

}  // namespace ratecheck::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ratecheck::core {

HWY_EXPORT(DrawRounds);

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
      HWY_DYNAMIC_DISPATCH(DrawRounds)(state_.data(), count / kRound, draws.data());
    } else {
      HWY_DYNAMIC_DISPATCH(DrawRounds)(state_.data(), 1, spare_.data());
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
#endif
