// One draw of the random features with a full W, which serves any inputs.
#pragma once

#include "feature_kernels.h"
#include "matrix.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

class DenseFeatures {
 public:
  DenseFeatures(const FeatureSpace& space, GaussianStream& stream);

  // One column for each column of inputs.
  [[nodiscard]] Matrix<double> Of(const Matrix<double>& inputs) const;
  // E phi phi' over x: for Gaussian inputs from its closed form, and else on the holdout.
  [[nodiscard]] Matrix<double> Covariance(const Matrix<double>& holdout) const;

 private:
  const FeatureSpace& space_;
  FeatureKernels<double> kernels_ = ChooseFeatureKernels<double>();
  Matrix<double> weights_;  // W / sqrt(d).
};

// Inputs as the columns of a matrix.

// Examples are drawn with replacement.
Matrix<double> DrawInputs(const FeatureSpace& space, Index count, GaussianStream& stream);

struct Sample {
  Matrix<double> inputs = {};
  Eigen::RowVectorXd labels = {};  // Of examples only.
};

struct Split {
  Sample training;
  Sample holdout;
};

// No example is in both parts, so the holdout may be shorter than asked.
Split DrawSplit(const FeatureSpace& space, Index training, Index holdout, GaussianStream& stream);

}  // namespace ratecheck::core
