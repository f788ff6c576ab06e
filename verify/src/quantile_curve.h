// Turns replicates into a curve of one of their quantiles.
#pragma once

#include "ratecheck/verify/curve.h"

namespace ratecheck::internal {

// Each standard error comes from the exact binomial interval between two order statistics, which
// assumes nothing about the distribution. A diverged run counts as larger than any other. Throws
// Undecidable if there are too few runs to bound the quantile on both sides.
Curve QuantileCurve(const Curve& curve, double quantile);

}  // namespace ratecheck::internal
