#pragma once

#include <cmath>

namespace ratecheck::core {

// Marsaglia and Tsang (2000). With d = shape - 1/3 and a normal x, let s = x / sqrt(9 d). Then
// d (1 + s)^3 is a gamma draw if this accepts s, given an exponential draw. The first test implies
// the second, and nearly always spares its logarithm, which would only cancel for a large d.
inline bool AcceptsGammaDraw(double d, double s, double exponential) {
  return (s > -0.5 && exponential > 1.5 * d * s * s * s * s) ||
         (s > -1 && exponential > -3 * d * (std::log1p(s) - s + s * s / 2 - s * s * s / 3));
}

}  // namespace ratecheck::core
