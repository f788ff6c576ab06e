// Says what would settle a rate.
#pragma once

#include "rate_verdict.h"
#include "slope.h"

namespace ratecheck::internal {

// What would narrow the exponent's interval enough for a true claim with this tolerance to hold.
Advice AdviseOnSlope(const Curve& curve, const SlopeAnalysis& analysis, double tolerance);

// For a claim that was found inconclusive.
Advice AdviseOnRate(const Curve& curve, const SlopeAnalysis& analysis, const Rate& claim,
                    const RateVerdict& found);

}  // namespace ratecheck::internal
