// Distributions with mean 0 and variance 1, each made from a standard normal draw so that one
// generator serves them all.
#pragma once

#include <cmath>
#include <numbers>

namespace ratecheck::core {

enum class Distribution {
  kGaussian,
  kRademacher,  // -1 or 1.
  kUniform,
  kLaplace,  // The only one here that is not sub-Gaussian.
};

// The value at the same quantile as `normal`.
[[nodiscard]] inline double Reshape(Distribution distribution, double normal) {
  using std::numbers::sqrt2;
  switch (distribution) {
    case Distribution::kRademacher:
      return std::copysign(1.0, normal);
    case Distribution::kUniform:
      return std::numbers::sqrt3 * std::erf(normal / sqrt2);
    case Distribution::kLaplace:
      return std::copysign(std::log(std::erfc(std::abs(normal) / sqrt2)) / sqrt2, normal);
    case Distribution::kGaussian:
      break;
  }
  return normal;
}

}  // namespace ratecheck::core
