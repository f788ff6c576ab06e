// The two intervals of an exponent: the mixture's, with allowances for what no cause describes.
#pragma once

#include "explanations.h"

namespace ratecheck::internal {

// Along t.
struct Intervals {
  Interval interval;
  Interval wide;
};

Intervals IntervalsOf(const Mixture& mixture, const LogCurve& curve, const LocalSlopes& slopes,
                      bool geometric);

}  // namespace ratecheck::internal
