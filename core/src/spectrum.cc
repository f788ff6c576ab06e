#include <algorithm>

#include "feature_map.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {
namespace {

constexpr Index kBlockSamples = 256;

// The lower triangle of the mean of phi phi' over fresh x and W.
Matrix<double> SampleCovariance(const FeatureSpace& space, std::uint64_t samples,
                                GaussianStream& stream) {
  // One W is about as noisy as d inputs, so a new one for every d / 4 adds little noise, and saves
  // most of the draws.
  const Index inputs_per_weights = std::max<Index>(1, static_cast<Index>(space.inputs / 4));
  const auto features = static_cast<Index>(space.features());
  FeatureMap<double> map(space);
  Matrix<double> block(features, kBlockSamples);
  Matrix<double> covariance = Matrix<double>::Zero(features, features);
  for (auto left = static_cast<Index>(samples); left > 0; left -= kBlockSamples) {
    const Index count = std::min(left, kBlockSamples);
    for (Index first = 0; first < count; first += inputs_per_weights) {
      map.DrawWeights(stream);
      map.DrawFeatures(stream,
                       block.middleCols(first, std::min(inputs_per_weights, count - first)));
    }
    covariance.selfadjointView<Eigen::Lower>().rankUpdate(block.leftCols(count),
                                                          1 / static_cast<double>(samples));
  }
  return covariance;
}

}  // namespace

std::vector<Spectrum> SampleSpectrum(const FeatureSpace& space, std::uint64_t samples,
                                     const Batch& batch) {
  std::vector<Spectrum> spectra;
  for (std::size_t i = 0; i < batch.count; ++i) {
    GaussianStream stream(batch.seed, batch.first + i);
    Matrix<double> eigenvectors = SampleCovariance(space, samples, stream);
    std::vector<double> spread_eigenvalues(space.features());
    Diagonalize(Entries(eigenvectors), spread_eigenvalues);

    const Matrix<double> fresh = SampleCovariance(space, samples, stream);
    const auto variance_along = [&](Index k) {
      return eigenvectors.col(k).dot(fresh.selfadjointView<Eigen::Lower>() * eigenvectors.col(k));
    };
    const Index last = eigenvectors.cols() - 1;
    spectra.push_back({variance_along(last), variance_along(last - 1), variance_along(0)});
    batch.advance(1 / static_cast<double>(batch.count));
  }
  return spectra;
}

}  // namespace ratecheck::core
