// Finds where an exact table stops falling because its arithmetic has run out of digits.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "log_curve.h"

namespace ratecheck::internal {

struct RoundOff {
  std::size_t onset;  // The last point to which the values fall as before.
  std::size_t clean;  // So many first points are well above the floor.
  double level;
  bool single_precision;  // The level is too high for doubles.
  // Otherwise the method itself may have stalled there, or turned unstable.
  bool certain;
};

// Round-off has a shape in any units: a long, steady fall that ends at once. Its level and its
// scatter then say how sure that reading is.
std::optional<RoundOff> FindRoundOff(const LogCurve& curve, const Declarations& declared);

// Whether the last value is of a size at which single or double precision runs out.
bool EndsNearRoundOff(std::span<const LogPoint> points);

// Whether it is where double precision runs out, after a fall from far above.
bool EndsAtEpsilon(std::span<const LogPoint> points);

// Whether the last values jump up and down at such a size, or stop falling there at once.
bool EndsLikeRoundOff(std::span<const LogPoint> points);

// Whether all values are of the size of double-precision round-off, and do not fall.
bool IsAllRoundOff(std::span<const LogPoint> points);

}  // namespace ratecheck::internal
