// Fits linear models to one set of features. Each row of labels gives one row of parameters.
#pragma once

#include <Eigen/Cholesky>
#include <map>

#include "matrix.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

class Trainer {
 public:
  // One column for each sample.
  explicit Trainer(Matrix<double> features) : features_(std::move(features)) {}

  [[nodiscard]] const Matrix<double>& features() const { return features_; }

  // Where SGD starts, or the whole of a ridge fit. `jolt` is added to a minimum-norm start.
  Matrix<double> Begin(const Training& training, const Matrix<double>& labels,
                       const Matrix<double>& jolt);
  // The training's output from there.
  [[nodiscard]] Matrix<double> Finish(const Training& training, const Matrix<double>& labels,
                                      const Matrix<double>& begun) const;
  Matrix<double> Ridge(double ridge, const Matrix<double>& labels);

 private:
  Matrix<double> features_;
  std::map<double, Eigen::LLT<Matrix<double>>> factors_;  // By ridge.
};

}  // namespace ratecheck::core
