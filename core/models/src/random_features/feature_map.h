// One draw of the random features.
//
// Gaussian inputs look the same in every basis, so take the one in which W is lower triangular.
// There W has standard normal entries below its diagonal, and on it the length of what remains of
// each row (Bartlett's decomposition). Features and covariance keep exactly their distribution,
// while the products cost half as much at m = d, and d / m times less again for fewer units.
#pragma once

#include <algorithm>
#include <cmath>

#include "feature_kernels.h"
#include "matrix.h"
#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

template <typename Real>
class FeatureMap {
 public:
  explicit FeatureMap(const FeatureSpace& space)
      : space_(space), weights_(space.units, space.inputs) {}

  void DrawWeights(GaussianStream& stream) {
    stream.Fill(Entries(weights_));
    Eigen::ArrayX<Real> squares = Eigen::ArrayX<Real>::Zero(rank_);
    for (Eigen::Index j = 0; j < weights_.cols(); ++j) {
      auto rest_of_rows = weights_.col(j).head(std::min(j + 1, rank_));
      squares.head(rest_of_rows.size()) += rest_of_rows.array().square();
      rest_of_rows.setZero();
    }
    weights_.diagonal() = squares.sqrt();
    weights_.leftCols(rank_) *= 1 / std::sqrt(static_cast<Real>(space_.inputs));
  }

  // Draws an input for each column of `features`, which must be whole columns of a matrix.
  void DrawFeatures(GaussianStream& stream, Eigen::Ref<Matrix<Real>> features) {
    auto inputs = features.topRows(rank_);
    if (features.rows() == rank_) {
      stream.Fill(Entries(features));
    } else {
      drawn_.resize(rank_, features.cols());
      stream.Fill(Entries(drawn_));
      inputs = drawn_;
    }
    if (const Eigen::Index below = weights_.rows() - rank_; below > 0) {
      Blas<Real>::Multiply(weights_.bottomRows(below), drawn_, features.middleRows(rank_, below));
    }
    Blas<Real>::MultiplyByTriangle(weights_, inputs);
    kernels_.activate(space_, Entries(features));
  }

  // Writes the lower triangle of E phi(x) phi(x)' over x, from its closed form.
  void Covariance(Matrix<Real>& covariance) const {
    // Narrow enough to skip most of the zeros, wide enough for BLAS.
    constexpr Eigen::Index kPanel = 64;
    const auto features = static_cast<Eigen::Index>(space_.features());
    covariance.setZero(features, features);
    for (Eigen::Index j = 0; j < rank_; j += kPanel) {
      const Eigen::Index rows = weights_.rows() - j;
      Blas<Real>::AddGram(weights_.block(j, j, rows, std::min(kPanel, rank_ - j)),
                          covariance.block(j, j, rows, rows));
    }
    kernels_.gram_to_covariance(space_, covariance.data());
  }

 private:
  FeatureSpace space_;
  FeatureKernels<Real> kernels_ = ChooseFeatureKernels<Real>();
  Matrix<Real> weights_;                         // W / sqrt(d).
  Eigen::Index rank_ = weights_.diagonalSize();  // The inputs' other coordinates meet only zeros.
  Matrix<Real> drawn_;
};

}  // namespace ratecheck::core
