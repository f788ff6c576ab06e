#include <algorithm>

#include "dense_features.h"
#include "draw_inputs.h"
#include "feature_map.h"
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
    covariance.selfadjointView<Eigen::Lower>().rankUpdate(block.leftCols(count),
                                                          1 / static_cast<double>(samples));
  }
  return covariance;
}

}  // namespace

std::vector<std::vector<double>> SampleSpectrum(const FeatureSpace& space, std::uint64_t samples,
                                                const ReplicateRange& range) {
  std::vector<std::vector<double>> spectra;
  for (std::size_t i = 0; i < range.count; ++i) {
    GaussianStream stream(range.seed, range.first + i);
    Matrix<double> eigenvectors = SampleCovariance(space, samples, stream);
    std::vector<double> spread_eigenvalues(space.features());
    Diagonalize(Entries(eigenvectors), spread_eigenvalues);

    const Matrix<double> fresh = SampleCovariance(space, samples, stream);
    const Eigen::RowVectorXd variances = (fresh.selfadjointView<Eigen::Lower>() * eigenvectors)
                                             .cwiseProduct(eigenvectors)
                                             .colwise()
                                             .sum()
                                             .reverse();
    spectra.emplace_back(variances.begin(), variances.end());
    range.advance(1 / static_cast<double>(range.count));
  }
  return spectra;
}

}  // namespace ratecheck::core
