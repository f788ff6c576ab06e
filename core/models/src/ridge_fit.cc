#include "ridge_fit.h"

#include <limits>

namespace ratecheck::core {

Matrix<double> RidgeFit::Ridge(double ridge, const Matrix<double>& labels) {
  // Of the two equal forms, the one with the smaller system.
  const bool primal = features_.rows() <= features_.cols();
  if (!factors_.contains(ridge)) {
    Matrix<double> gram = primal ? LowerGram(features_) : LowerGram(features_.transpose());
    gram.diagonal().array() += ridge;
    factors_[ridge].compute(gram);
  }
  const auto& factor = factors_[ridge];
  if (factor.info() != Eigen::Success) {
    return Matrix<double>::Constant(labels.rows(), features_.rows(),
                                    std::numeric_limits<double>::quiet_NaN());
  }
  Matrix<double> solved =
      primal ? Matrix<double>(features_ * labels.transpose()) : labels.transpose();
  factor.solveInPlace(solved);
  if (!primal) solved = features_ * solved;
  return solved.transpose();
}

}  // namespace ratecheck::core
