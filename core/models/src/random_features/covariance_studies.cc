// The spectrum, the norms and the moments of the features' covariance, by sampling.
#include <algorithm>

#include "dense_features.h"
#include "feature_map.h"
#include "ratecheck/core/feature_studies.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {
namespace {

constexpr Index kSpectrumBlock = 256;

// The lower triangle of the mean of phi phi' over fresh x and W.
Matrix<double> SampleCovariance(const FeatureSpace& space, std::uint64_t samples,
                                GaussianStream& stream) {
  // One W is about as noisy as d inputs, so a new one for every d / 4 adds little noise, and saves
  // most of the draws.
  // Inputs that lie near a few directions meet the same few entries of W, and need a new one
  // sooner.
  constexpr Index kIfCorrelated = 4;
  const bool correlated =
      space.data.kind == InputKind::kPowerLaw || space.data.kind == InputKind::kExamples;
  const Index quarter = std::max<Index>(1, static_cast<Index>(space.inputs / 4));
  const Index inputs_per_weights = correlated ? std::min(quarter, kIfCorrelated) : quarter;
  const auto features = static_cast<Index>(space.features());
  FeatureMap<double> map(space);
  Matrix<double> block(features, kSpectrumBlock);
  Matrix<double> covariance = Matrix<double>::Zero(features, features);
  for (auto left = static_cast<Index>(samples); left > 0; left -= kSpectrumBlock) {
    const Index count = std::min(left, kSpectrumBlock);
    for (Index first = 0; first < count; first += inputs_per_weights) {
      auto columns = block.middleCols(first, std::min(inputs_per_weights, count - first));
      if (space.data.IsStandardNormal()) {
        map.DrawWeights(stream);
        map.DrawFeatures(stream, columns);
      } else {
        const DenseFeatures dense(space, stream);
        columns = dense.Of(DrawInputs(space, columns.cols(), stream));
      }
    }
    Blas<double>::AddGram(block.leftCols(count), covariance, 1 / static_cast<double>(samples));
  }
  return covariance;
}

}  // namespace

std::vector<std::vector<double>> SampleSpectrum(const FeatureSpace& space, std::uint64_t samples,
                                                const ReplicateRange& range) {
  std::vector<std::vector<double>> spectra;
  for (std::size_t i = 0; i < range.count; ++i) {
    GaussianStream stream(range.seed, range.first + i);
    const Eigensystem<> first(SampleCovariance(space, samples, stream));
    const Eigen::VectorXd variances =
        Blas<double>::QuadraticForms(first.vectors.transpose(),
                                     SampleCovariance(space, samples, stream))
            .reverse();
    spectra.emplace_back(variances.begin(), variances.end());
    range.advance(1 / static_cast<double>(range.count));
  }
  return spectra;
}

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
