#include "dense_features.h"

#include <cmath>
#include <numbers>

namespace ratecheck::core {
namespace {

// Mehler's formula: E f(a) f(b) is the sum of h_k(a) h_k(b) rho^k, where h_k are the Hermite
// coefficients of f at each one's deviation. The trapezoid rule is exact to rounding for a smooth
// f under a Gaussian weight. The terms left out matter only as rho nears 1, and are under 1e-4 of
// the sum there.
void SmoothCovariance(const FeatureSpace& space, Matrix<double>& gram) {
  constexpr Index kTerms = 48;
  constexpr Index kNodes = 161;
  constexpr double kReach = 12;
  const Eigen::ArrayXd nodes = Eigen::ArrayXd::LinSpaced(kNodes, -kReach, kReach);
  Matrix<double> weighted(kNodes, kTerms);  // The orthonormal polynomials times the weight.
  weighted.col(0) =
      (-nodes.square() / 2).exp() * (nodes[1] - nodes[0]) / std::sqrt(2 * std::numbers::pi);
  weighted.col(1) = nodes * weighted.col(0).array();
  for (Index k = 2; k < kTerms; ++k) {
    const auto degree = static_cast<double>(k);
    weighted.col(k) = (nodes * weighted.col(k - 1).array() -
                       std::sqrt(degree - 1) * weighted.col(k - 2).array()) /
                      std::sqrt(degree);
  }
  const Eigen::VectorXd deviations = gram.diagonal().cwiseSqrt();
  Matrix<double> values = Product(deviations, nodes.transpose());
  for (double& value : Entries(values)) value = Activate(space.activation, value);
  const Matrix<double> coefficients = Product(values, weighted);

  for (Index j = 0; j < gram.cols(); ++j) {
    const Index rows = gram.rows() - j;
    const Eigen::ArrayXd rho =
        gram.col(j).tail(rows).array() / (deviations.tail(rows).array() * deviations[j]);
    auto sum = gram.col(j).tail(rows).array();
    sum.setZero();
    for (Index k = kTerms - 1; k >= 0; --k)
      sum = sum * rho + coefficients(j, k) * coefficients.col(k).tail(rows).array();
  }
  gram.diagonal() = Product(Matrix<double>(values.cwiseAbs2()), weighted.col(0));
  gram /= static_cast<double>(space.units);
}

}  // namespace

DenseFeatures::DenseFeatures(const FeatureSpace& space, GaussianStream& stream)
    : space_(space),
      weights_(GaussianMatrix(static_cast<Index>(space.units), static_cast<Index>(space.inputs),
                              stream)) {
  weights_ /= std::sqrt(static_cast<double>(space.inputs));
}

Matrix<double> DenseFeatures::Of(const Matrix<double>& inputs) const {
  Matrix<double> features(space_.features(), inputs.cols());
  Blas<double>::Multiply(weights_, inputs, features.topRows(weights_.rows()));
  kernels_.activate(space_, Entries(features));
  return features;
}

Matrix<double> DenseFeatures::Covariance(const Matrix<double>& holdout) const {
  Matrix<double> lower;
  if (space_.data.IsGaussian()) {
    const Matrix<double> scaled =
        weights_ * AsVector(space_.data.Variances(space_.inputs)).cwiseSqrt().asDiagonal();
    lower.setZero(static_cast<Index>(space_.features()), static_cast<Index>(space_.features()));
    Blas<double>::AddGram(scaled, lower);
    if (space_.activation == Activation::kRelu || space_.activation == Activation::kFourier) {
      kernels_.gram_to_covariance(space_, lower.data());
    } else {
      SmoothCovariance(space_, lower);
    }
  } else {
    lower = LowerGram(Of(holdout)) / static_cast<double>(holdout.cols());
  }
  return lower.selfadjointView<Eigen::Lower>();
}

}  // namespace ratecheck::core
