// The experiments of the random-features paper.
#include "ratecheck/core/random_features.h"

#include <algorithm>

#include "experiments/built_in.h"

namespace ratecheck::rates {
namespace {

constexpr double kSecondsPerFlop = 1.5e-11;
constexpr double kSecondsPerDraw = 6e-10;

std::vector<Key> WithSpaceKeys(double fewest_units, const std::vector<Key>& others) {
  std::vector<Key> keys = {
      {"m", "40", Domain::Whole(fewest_units, kMostUnits), Role::kData, "random units"},
      {"d", "50", Domain::Whole(1, kMostUnits), Role::kData, "input dimension"},
      {"activation", "relu", Domain::OneOf({"relu", "fourier"}), Role::kData,
       "fourier has two features a unit"}};
  keys.insert(keys.end(), others.begin(), others.end());
  return keys;
}

core::FeatureSpace SpaceOf(const Setup& setup) {
  const bool relu = setup.Word("activation") == "relu";
  return {setup.Whole("m"), setup.Whole("d"),
          relu ? core::Activation::kRelu : core::Activation::kFourier};
}

bool HasWorstTeacher(const Setup& setup) { return setup.Word("teacher") == "worst"; }

core::FeatureProblem ProblemOf(const Setup& setup) {
  return {SpaceOf(setup), setup.Whole("n"), setup.Whole("draws")};
}

core::Training TrainingOf(const Setup& setup) {
  return {ScheduleOf(setup, setup.Number("gamma0"), setup.Number("zeta"), setup.Whole("n")),
          OutputOf(setup), HasWorstTeacher(setup) ? core::Teacher::kWorst : core::Teacher::kRandom,
          setup.Number("tau")};
}

core::Precision ChoosePrecision(const Setup& setup) {
  return PrecisionOf(setup, core::SafePrecision(ProblemOf(setup), TrainingOf(setup)));
}

Cost TrainingCost(std::span<const Setup> setups, core::Precision precision) {
  const double n = setups[0].Number("n");
  const double m = setups[0].Number("m");
  const double d = setups[0].Number("d");
  const auto p = static_cast<double>(SpaceOf(setups[0]).features());
  const double runs = static_cast<double>(setups.size()) * (2 * setups[0].Number("draws") + 16);
  const double rank = std::min(m, d);
  const bool diagonalizes = std::ranges::any_of(setups, HasWorstTeacher);
  const double flops = (n + m / 3) * (2 * m - rank) * rank + (4 * n + 2 * p) * p * runs +
                       (diagonalizes ? 8 * p * p * p : 0);
  const double width = precision == core::Precision::kSingle ? 1 : 2;
  return {
      width * flops * kSecondsPerFlop + (n * (rank + p) + m * (d + p)) * kSecondsPerDraw,
      4 * width * ((diagonalizes ? 4 : 1) * p * p + (m + 256) * d + (3 * runs + 256) * (p + 256))};
}

std::vector<std::vector<Outcome>> Train(std::span<const Setup> setups, const core::Batch& batch) {
  std::vector<core::Training> trainings;
  for (const Setup& setup : setups) trainings.push_back(TrainingOf(setup));
  std::vector<std::vector<Outcome>> outcomes;
  for (const auto& replicates :
       core::SimulateRandomFeatures(ProblemOf(setups[0]), trainings, batch)) {
    outcomes.emplace_back();
    for (const auto [bias, variance] : replicates) {
      outcomes.back().push_back(bias == core::kDiverged ? Outcome{} : Outcome{bias, variance});
    }
  }
  return outcomes;
}

Cost SpectrumCost(std::span<const Setup> setups, core::Precision /*always double*/) {
  const double samples = 2 * setups[0].Number("samples");
  const double m = setups[0].Number("m");
  const double d = setups[0].Number("d");
  const auto p = static_cast<double>(SpaceOf(setups[0]).features());
  return {2 * (samples * (3 * m * d + p * p) + 8 * p * p * p) * kSecondsPerFlop +
              samples * (6 * m + d) * kSecondsPerDraw,
          8 * (4 * p * p + (m + 256) * d + 256 * p)};
}

// The experiment has no learner, so there is only ever one setup.
std::vector<std::vector<Outcome>> SampleSpectra(std::span<const Setup> setups,
                                                const core::Batch& batch) {
  std::vector<Outcome> outcomes;
  for (const core::Spectrum& spectrum :
       core::SampleSpectrum(SpaceOf(setups[0]), setups[0].Whole("samples"), batch)) {
    outcomes.push_back({spectrum.largest, spectrum.second_largest, spectrum.smallest});
  }
  return {outcomes};
}

}  // namespace

Experiment RandomFeaturesExperiment() {
  static const Engine engine = {ChoosePrecision, TrainingCost, Train};
  const std::vector<Key> keys = WithSpaceKeys(
      1, {{"n", "200", Domain::Whole(1, kMostSteps), Role::kData, "steps, each on a fresh sample"},
          {"gamma0", "0.3", Domain::AtLeast(0), Role::kLearner, "first step size"},
          {"zeta", "0", Domain::AtLeast(0), Role::kLearner,
           "with schedule=polynomial, steps fall as t^-zeta"},
          {"tau", "1", Domain::AtLeast(0), Role::kLearner, "deviation of the label noise"},
          {"teacher", "random", Domain::OneOf({"random", "worst"}), Role::kLearner,
           "worst is the unit eigenvector that keeps the most bias"},
          {"draws", "8", Domain::Whole(1, 1e6), Role::kData,
           "teachers and noise sequences in one replicate"}});
  return {"random-features",
          "SGD on random features of Gaussian data",
          WithSgdKeys(keys, "polynomial", "average"),
          {{"bias", "error of a run without noise"}, {"variance", "error of a run on noise alone"}},
          {},
          &engine};
}

Experiment SpectrumExperiment() {
  static const Engine engine = {[](const Setup&) { return core::Precision::kDouble; }, SpectrumCost,
                                SampleSpectra};
  return {
      "rf-spectrum",
      "Eigenvalues of the features' covariance over x and W, by sampling",
      WithSpaceKeys(2, {{"samples", "16384", Domain::Whole(2, kMostSteps), Role::kData,
                         "inputs that pick the eigenvectors; as many more measure along them"}}),
      {{"largest_eigenvalue", "of the expected covariance"},
       {"second_eigenvalue", "the second largest, counting repeats"},
       {"smallest_eigenvalue", "of the expected covariance"}},
      {},
      &engine};
}

}  // namespace ratecheck::rates
