#pragma once

#include <Eigen/Cholesky>
#include <map>

#include "matrix.h"

namespace ratecheck::core {

// Ridge regression on one set of features X, with a column for each sample.
class RidgeFit {
 public:
  explicit RidgeFit(Matrix<double> features) : features_(std::move(features)) {}

  [[nodiscard]] const Matrix<double>& features() const { return features_; }
  // A row y of labels gives the row y X' (X X' + ridge I)^-1.
  Matrix<double> Ridge(double ridge, const Matrix<double>& labels);

 private:
  Matrix<double> features_;
  std::map<double, Eigen::LLT<Matrix<double>>> factors_;  // By ridge.
};

}  // namespace ratecheck::core
