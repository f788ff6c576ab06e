#pragma once

namespace ratecheck::core {

// The sum of i^-exponent over the whole numbers from `first` to `last`, in constant time. `last`
// may be infinite if the exponent exceeds 1. Taking a partial sum from zeta(exponent) instead
// would cancel to nothing where the tail is below 1e-16.
double PowerSum(double exponent, double first, double last);

}  // namespace ratecheck::core
