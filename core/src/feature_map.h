// One draw of the random features. Eigen hands the products to BLAS.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <span>

#include "blas.h"
#include "feature_kernels.h"
#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

template <typename Real>
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;

// Of a matrix, or of whole columns of one.
template <typename Columns>
auto Entries(Columns&& columns) {
  return std::span(columns.data(), static_cast<std::size_t>(columns.size()));
}

template <typename Real>
class FeatureMap {
 public:
  explicit FeatureMap(const FeatureSpace& space)
      : space_(space), weights_(space.units, space.inputs) {
    UseOneBlasThread();
  }

  void DrawWeights(GaussianStream& stream) { stream.Fill(Entries(weights_)); }

  // Draws an input for each column of `features`, which must be whole columns of a matrix.
  void DrawFeatures(GaussianStream& stream, Eigen::Ref<Matrix<Real>> features) {
    if (inputs_.cols() < features.cols()) inputs_.resize(weights_.cols(), features.cols());
    auto inputs = inputs_.leftCols(features.cols());
    stream.Fill(Entries(inputs));
    const Real scale = 1 / std::sqrt(static_cast<Real>(space_.inputs));
    features.topRows(weights_.rows()).noalias() = scale * weights_ * inputs;
    kernels_.activate(space_, Entries(features));
  }

  // Writes the lower triangle of E phi(x) phi(x)' over x, from its closed form.
  void Covariance(Matrix<Real>& covariance) const {
    const auto features = static_cast<Eigen::Index>(space_.features());
    covariance.setZero(features, features);
    covariance.topLeftCorner(weights_.rows(), weights_.rows())
        .template selfadjointView<Eigen::Lower>()
        .rankUpdate(weights_, 1 / static_cast<Real>(space_.inputs));
    kernels_.gram_to_covariance(space_, covariance.data());
  }

 private:
  FeatureSpace space_;
  FeatureKernels<Real> kernels_ = ChooseFeatureKernels<Real>();
  Matrix<Real> weights_;
  Matrix<Real> inputs_;
};

}  // namespace ratecheck::core
