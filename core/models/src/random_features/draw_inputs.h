// Inputs as the columns of a matrix.
#pragma once

#include "matrix.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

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
