#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ratecheck::core {

// The finalizer of SplitMix64, which the authors of xoshiro recommend for seeding it.
constexpr std::uint64_t Scramble(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// `state` holds the first words of all lanes, then the second words, and so on to the fourth.
inline void SeedLane(std::span<std::uint32_t> state, std::size_t lane, std::uint64_t seed,
                     std::uint64_t replicate, std::uint64_t generator) {
  const std::size_t lanes = state.size() / 4;
  std::uint64_t bits = Scramble(Scramble(seed) + replicate) + generator;
  for (std::size_t word = 0; word < 4; word += 2) {
    bits = Scramble(bits);
    state[word * lanes + lane] = static_cast<std::uint32_t>(bits);
    state[(word + 1) * lanes + lane] = static_cast<std::uint32_t>(bits >> 32);
  }
}

}  // namespace ratecheck::core
