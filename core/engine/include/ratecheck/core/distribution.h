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

// Uniform on (0, 1).
[[nodiscard]] inline double UniformOf(double normal) {
  return std::erfc(normal / std::numbers::sqrt2) / 2;
}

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

// Marsaglia and Tsang (2000). With d = shape - 1/3 and a normal x, let s = x / sqrt(9 d). Then
// d (1 + s)^3 is a gamma draw if this accepts s, given an exponential draw. The first test implies
// the second, and nearly always spares its logarithm, which would only cancel for a large d.
inline bool AcceptsGammaDraw(double d, double s, double exponential) {
  return (s > -0.5 && exponential > 1.5 * d * s * s * s * s) ||
         (s > -1 && exponential > -3 * d * (std::log1p(s) - s + s * s / 2 - s * s * s / 3));
}

}  // namespace ratecheck::core
