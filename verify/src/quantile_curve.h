// Turns replicates into a curve of one of their quantiles.
#pragma once

#include "ratecheck/verify/curve.h"

namespace ratecheck::internal {

// An infinite value means "not yet", as for a hitting time. Such runs become diverged ones, which
// count as larger than any other.
Curve WithLateRunsAsMisses(const Curve& curve);

// Throws Undecidable if at some size the quantile itself lies among the diverged runs.
void ScreenMisses(const Curve& curve, double quantile);

// Each standard error comes from the exact binomial interval between two order statistics, which
// assumes nothing about the distribution. Throws Undecidable
// if there are too few runs to bound the quantile on both sides.
Curve QuantileCurve(const Curve& curve, double quantile);

}  // namespace ratecheck::internal
