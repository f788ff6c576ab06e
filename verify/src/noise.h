// The covariance that the runs' own noise gives the local slopes.
#pragma once

#include "log_curve.h"
#include "matrix.h"

namespace ratecheck::internal {

struct SlopeNoise {
  SymmetricMatrix covariance;  // From the last slope backwards.
  double degrees_of_freedom;   // Of its level, which is pooled over the sizes.
};

SlopeNoise NoiseOfSlopes(const LogCurve& curve);

}  // namespace ratecheck::internal
