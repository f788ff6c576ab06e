// The vector loops of the random-features model, for Real = float or double. Matrices are stored
// by column.
#pragma once

#include <cstddef>
#include <span>

#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

// Runs are carried side by side in multiples of this, the lanes of the widest vector used.
inline constexpr std::size_t kRunMultiple = 16;

// Consecutive steps of linear SGD for many runs on the same features.
template <typename Real>
struct FeatureSteps {
  std::size_t steps;
  std::size_t features;
  std::size_t runs;    // A multiple of kRunMultiple.
  const Real* inputs;  // features x steps.
  const Real* sizes;   // Of each step.
  const Real* shares;  // How much of each step reaches the output.
  const Real* labels;  // runs x steps.
  Real* kept;          // runs x steps. Receives share times step size times residual.
  Real* iterates;      // runs x features, updated.
};

template <typename Real>
struct FeatureKernels {
  // From W x / sqrt(d) in the first m rows of each column to the features, in place.
  void (*activate)(const FeatureSpace& space, std::span<Real> columns);
  // From G = W W' / d in the lower triangle of the leading m x m block to the lower triangle of the
  // features' covariance over x, in place. The rest of the matrix must be zero. ReLU and Fourier
  // only.
  void (*gram_to_covariance)(const FeatureSpace& space, Real* matrix);
  void (*step)(const FeatureSteps<Real>& block);
};

// Those of the best instruction set that this processor has.
template <typename Real>
FeatureKernels<Real> ChooseFeatureKernels();
template <>
FeatureKernels<float> ChooseFeatureKernels();
template <>
FeatureKernels<double> ChooseFeatureKernels();

}  // namespace ratecheck::core
