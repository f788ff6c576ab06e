// Fits linear models to one set of features. Each row of labels gives one row of parameters.
#pragma once

#include "ratecheck/core/random_features.h"
#include "ridge_fit.h"

namespace ratecheck::core {

class Trainer : public RidgeFit {
 public:
  using RidgeFit::RidgeFit;

  // Where SGD starts, or the whole of a ridge fit. `perturbation` is added to a minimum-norm start.
  Matrix<double> Begin(const Training& training, const Matrix<double>& labels,
                       const Matrix<double>& perturbation);
  // The training's output from there.
  [[nodiscard]] Matrix<double> Finish(const Training& training, const Matrix<double>& labels,
                                      const Matrix<double>& begun) const;
};

}  // namespace ratecheck::core
