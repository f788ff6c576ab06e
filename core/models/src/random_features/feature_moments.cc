
#include "dense_features.h"
#include "draw_inputs.h"
#include "ratecheck/core/feature_studies.h"

namespace ratecheck::core {

CovarianceNorms StudyNorms(const FeatureSpace& space, const ExpectedCovariance& expected,
                           std::size_t holdout, std::uint64_t seed, std::uint64_t replicate) {
  GaussianStream weights(seed, replicate, kWeightStream);
  GaussianStream stream(seed, replicate, kInputStream);
  const DenseFeatures map(space, weights);
  const Matrix<double> inputs =
      DrawInputs(space, space.data.IsGaussian() ? 0 : static_cast<Index>(holdout), stream);
  const Matrix<double> covariance = map.Covariance(inputs);
  Matrix<double> deviation = covariance;
  Index first = 0;
  for (const auto& [size, diagonal, off_diagonal] : expected.blocks) {
    const auto order = static_cast<Index>(size);
    deviation.block(first, first, order, order).array() -= off_diagonal;
    deviation.diagonal().segment(first, order).array() -= diagonal - off_diagonal;
    first += order;
  }

  const auto units = static_cast<Index>(space.units);
  return {SymmetricNorm(covariance), SymmetricNorm(deviation), covariance.trace(),
          covariance.leftCols(units).rowwise().sum().squaredNorm() / static_cast<double>(units),
          covariance.squaredNorm()};
}

FeatureMoments StudyMoments(const FeatureSpace& space, std::size_t samples, std::uint64_t seed,
                            std::uint64_t replicate) {
  GaussianStream weights(seed, replicate, kWeightStream);
  GaussianStream stream(seed, replicate, kInputStream);
  const Matrix<double> features =
      DenseFeatures(space, weights).Of(DrawInputs(space, static_cast<Index>(samples), stream));
  const auto units = static_cast<Index>(space.units);
  const Eigen::ArrayXXd squares = features.array().square();
  const Eigen::ArrayXd length = squares.colwise().sum();
  const Eigen::ArrayXd along =
      features.topRows(units).colwise().sum().array().square() / static_cast<double>(units);
  return {length.mean(), along.mean(), (length * along).mean(), length.square().mean(),
          (squares.square().rowwise().mean() / squares.rowwise().mean().square()).mean()};
}

}  // namespace ratecheck::core
