#include "ratecheck/core/plrf.h"

#include <cmath>

#include <algorithm>
#include "matrix.h"
#include "ratecheck/core/linear_system.h"
#include "ratecheck/core/sketch.h"
#include "regression_run.h"

namespace ratecheck::core {
namespace {

// With z standard normal, the features are `mixing` z and the label's signal is `signal` . z.
Regression DrawPlrf(const Plrf& plrf, bool with_basis, std::uint64_t seed,
                    std::uint64_t replicate) {
  const auto inputs = static_cast<Index>(plrf.v);
  const Eigen::ArrayXd j = Eigen::ArrayXd::LinSpaced(inputs, 1, static_cast<double>(inputs));
  GaussianStream stream(seed, replicate, kSketchStream);
  Matrix<double> mixing = GaussianMatrix(static_cast<Index>(plrf.d), inputs, stream);
  mixing.array().rowwise() *= j.pow(-plrf.a).transpose() / std::sqrt(static_cast<double>(plrf.d));
  if (plrf.unit_trace) mixing.normalize();
  const Eigen::VectorXd signal = j.pow(-plrf.a - plrf.b);

  const Eigensystem<double> covariance(LowerGram(mixing));
  const Eigen::VectorXd targets = Product(covariance.vectors.transpose(), Product(mixing, signal))
                                      .cwiseQuotient(covariance.values);
  Regression regression{
      .eigenvalues = {covariance.values.begin(), covariance.values.end()},
      .targets = {targets.begin(), targets.end()},
      .tail = (Product(mixing.transpose(), Product(covariance.vectors, targets)) - signal)
                  .squaredNorm(),
      .sigma = plrf.sigma,
      .noise = plrf.noise};
  const std::span basis = Entries(covariance.vectors);
  if (with_basis) regression.basis.assign(basis.begin(), basis.end());
  return regression;
}

}  // namespace

bool NeedsBasis(const Learner& learner) {
  return !learner.ridge && (learner.start != 0 || !IsFreeOfBasis(learner.rule));
}

void RecordPlrf(const Plrf& plrf, const Recording& recording, std::span<const Learner> learners,
                const ReplicateRange& range, const SnapshotSink& sink) {
  const bool with_basis = std::ranges::any_of(learners, NeedsBasis);
  const auto draw = [&](std::uint64_t replicate) {
    return std::make_shared<const Regression>(DrawPlrf(plrf, with_basis, range.seed, replicate));
  };
  RecordRegression(draw, plrf.sampling, recording, learners,
                   {range.seed, range.first, range.count, Precision::kDouble, range.advance}, sink);
}

std::vector<Snapshot> SolvePlrf(const Plrf& plrf, std::span<const LongRun> runs, std::uint64_t seed,
                                std::uint64_t replicate) {
  const Regression regression = DrawPlrf(plrf, false, seed, replicate);
  GivenModes given{.tail = regression.tail};
  for (std::size_t i = 0; i < regression.targets.size(); ++i) {
    const double root = std::sqrt(regression.eigenvalues[i]);
    given.modes.push_back(
        {static_cast<double>(i + 1), 1, root * root, root, root * regression.targets[i]});
  }
  std::vector<Snapshot> snapshots;
  snapshots.reserve(runs.size());
  for (const LongRun& run : runs) {
    snapshots.push_back({.reducible_risk = SolveLinear(run, &given), .tail = regression.tail});
  }
  return snapshots;
}

}  // namespace ratecheck::core
