#include <algorithm>
#include <cmath>
#include <numeric>

#include "dense_features.h"
#include "ratecheck/core/pieces.h"

namespace ratecheck::core {
namespace {

double Kurtosis(Distribution distribution) {
  switch (distribution) {
    case Distribution::kRademacher:
      return 1;
    case Distribution::kUniform:
      return 1.8;
    case Distribution::kLaplace:
      return 6;
    case Distribution::kGaussian:
      break;
  }
  return 3;
}

auto Columns(const Examples& examples) {
  return Matrix<float>::Map(examples.inputs.data(), static_cast<Index>(examples.dimension),
                            static_cast<Index>(examples.labels.size()));
}

Sample Pick(const Examples& examples, const std::vector<Index>& chosen) {
  Sample sample{Matrix<double>(examples.dimension, chosen.size()),
                Eigen::RowVectorXd(chosen.size())};
  for (Index k = 0; k < sample.labels.size(); ++k) {
    sample.inputs.col(k) = Columns(examples).col(chosen[k]).cast<double>();
    sample.labels[k] = examples.labels[chosen[k]];
  }
  return sample;
}

// By sorting on random keys, since std::shuffle differs between standard libraries.
void Shuffle(std::vector<Index>& items, GaussianStream& stream) {
  std::vector<double> keys(items.size());
  stream.Fill(keys);
  std::vector<std::pair<double, Index>> keyed(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) keyed[k] = {keys[k], items[k]};
  std::ranges::sort(keyed);
  for (std::size_t k = 0; k < items.size(); ++k) items[k] = keyed[k].second;
}

}  // namespace

std::vector<double> Inputs::Variances(std::size_t dimension) const {
  std::vector<double> variances(dimension, 1);
  if (kind != InputKind::kPowerLaw) return variances;
  const auto count = static_cast<double>(dimension);
  const double scale = count / PowerSum(decay, 1, count);
  for (std::size_t i = 0; i < dimension; ++i)
    variances[i] = scale * std::pow(static_cast<double>(i + 1), -decay);
  return variances;
}

LengthMoments MomentsOfLength(const Inputs& inputs, std::size_t dimension) {
  const auto count = static_cast<double>(dimension);
  switch (inputs.kind) {
    case InputKind::kIndependent:
      return {1, (Kurtosis(inputs.distribution) - 1) / count};
    case InputKind::kSphere:
      return {1, 0};
    case InputKind::kPowerLaw:
      return {1, 2 * PowerSum(2 * inputs.decay, 1, count) /
                     std::pow(PowerSum(inputs.decay, 1, count), 2)};
    case InputKind::kExamples:
      break;
  }
  const Eigen::ArrayXd lengths =
      Columns(*inputs.examples).colwise().squaredNorm().cast<double>() / count;
  return {lengths.mean(), (lengths - lengths.mean()).square().mean()};
}

Matrix<double> DrawInputs(const FeatureSpace& space, Index count, GaussianStream& stream) {
  const Inputs& law = space.data;
  if (law.kind == InputKind::kExamples) {
    const auto total = static_cast<Index>(law.examples->labels.size());
    const Eigen::VectorXd normals = GaussianMatrix(count, 1, stream);
    std::vector<Index> chosen(count);
    for (Index k = 0; k < count; ++k) {
      const double uniform = UniformOf(normals[k]);
      chosen[k] = std::min(total - 1, static_cast<Index>(uniform * static_cast<double>(total)));
    }
    return Pick(*law.examples, chosen).inputs;
  }
  Matrix<double> inputs = GaussianMatrix(static_cast<Index>(space.inputs), count, stream);
  if (law.kind == InputKind::kSphere) {
    inputs.colwise().normalize();
    inputs *= std::sqrt(static_cast<double>(space.inputs));
  } else if (law.kind == InputKind::kPowerLaw) {
    inputs.array().colwise() *=
        Eigen::ArrayXd::Map(law.Variances(space.inputs).data(), inputs.rows()).sqrt().eval();
  } else if (!law.IsStandardNormal()) {
    for (double& input : Entries(inputs)) input = Reshape(law.distribution, input);
  }
  return inputs;
}

Split DrawSplit(const FeatureSpace& space, Index training, Index holdout, GaussianStream& stream) {
  if (space.data.kind != InputKind::kExamples) {
    return {{DrawInputs(space, training, stream)}, {DrawInputs(space, holdout, stream)}};
  }
  const Examples& examples = *space.data.examples;
  std::vector<Index> order(examples.labels.size());
  std::iota(order.begin(), order.end(), 0);
  Shuffle(order, stream);
  std::vector<Index> chosen;
  std::vector<Index> rest;
  Index negatives_wanted = examples.two_classes ? training / 2 : 0;
  Index others_wanted = training - negatives_wanted;
  for (const Index k : order) {
    Index& wanted =
        examples.two_classes && examples.labels[k] < 0 ? negatives_wanted : others_wanted;
    (wanted-- > 0 ? chosen : rest).push_back(k);
  }
  // Again, or the rarer class would gather at the end of one part and miss the start of the other.
  Shuffle(chosen, stream);
  Shuffle(rest, stream);
  rest.resize(std::min(rest.size(), static_cast<std::size_t>(holdout)));
  return {Pick(examples, chosen), Pick(examples, rest)};
}

}  // namespace ratecheck::core
