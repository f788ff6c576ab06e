// Algorithms whose rates are theorems, run as people run them, for the calibration.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "families.h"

namespace ratecheck::internal {

// An algorithm on one problem.
struct Algorithm {
  double exponent;  // Of its mean error.
  // The errors of so many runs, each at all these rising, whole sizes. One run is an exact table.
  std::function<Curve(Bits&, const Sizes&, std::size_t runs)> run;
};

// `count` sizes in a constant ratio, rounded.
Sizes Checkpoints(double first, double last, std::size_t count);

// These cost next to nothing for further steps, which the trials of the advice need.
Algorithm DrawSgdOnAQuadratic(Bits& bits, int dimension, double decay);
Algorithm DrawRunningMean(Bits& bits);

std::vector<Family> AlgorithmFamilies();

}  // namespace ratecheck::internal
