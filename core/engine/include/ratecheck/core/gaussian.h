// Standard normal draws that are the same, up to rounding, at every vector width.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ratecheck::core {

class GaussianStream {
 public:
  // Draw i comes from generator i mod kGenerators.
  static constexpr std::size_t kGenerators = 16;

  // Streams that differ in any of the three numbers are independent.
  GaussianStream(std::uint64_t seed, std::uint64_t replicate, std::uint64_t purpose = 0);

  // The sequence does not depend on how it is split into calls. Draws carry single precision and
  // reach 6.5 standard deviations.
  void Fill(std::span<float> draws);
  void Fill(std::span<double> draws);

 private:
  static constexpr std::size_t kRound = 2 * kGenerators;  // Box-Muller gives two draws at a time.

  void DrawRounds(std::size_t rounds, float* draws);  // With the other kernels, in sgd_loop.cc.

  std::array<std::uint32_t, 4 * kGenerators> state_ = {};
  std::array<float, kRound> spare_ = {};
  std::size_t spare_count_ = 0;
};

}  // namespace ratecheck::core
