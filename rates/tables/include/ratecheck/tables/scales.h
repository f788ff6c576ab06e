#pragma once

namespace ratecheck::rates {

// What a prediction needs of a recorded curve.
struct Scales {
  bool of_one_sign = true;  // The means get a logarithm.
  // The sizes are levels, or those of a geometric rate. They may then be 0, and get no logarithm.
  bool even = false;
  bool of_quantile = false;  // A run may then be infinite, for "not yet".
};

}  // namespace ratecheck::rates
