// The covariance of random features, which Lemmas 1 to 4 are about.
#include <algorithm>

#include "built_in.h"
#include "feature_space.h"
#include "ratecheck/core/feature_studies.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

Cost SpectrumCost(std::span<const Setup> setups, core::Precision /*always double*/) {
  const double samples = 2 * setups[0].Number("samples");
  const double m = setups[0].Number("m");
  const double d = setups[0].Number("d");
  const auto p = static_cast<double>(SpaceOf(setups[0]).features());
  return {2 * (samples * (3 * m * d + p * p) + 8 * p * p * p) * kSecondsPerFlop +
              samples * (6 * m + d) * kSecondsPerDraw,
          8 * (4 * p * p + (m + 256) * d + 256 * p)};
}

// The experiment has no learner, so its setups differ only in the index that they read.
Outcomes SampleSpectra(std::span<const Setup> setups, const core::ReplicateRange& range) {
  Outcomes outcomes(setups.size());
  for (const std::vector<double>& spectrum :
       core::SampleSpectrum(SpaceOf(setups[0]), setups[0].Whole("samples"), range)) {
    for (std::size_t k = 0; k < setups.size(); ++k)
      outcomes[k].push_back(
          {spectrum[0], spectrum[1], spectrum.back(), spectrum[setups[k].Whole("index") - 1]});
  }
  return outcomes;
}

void ValidateSpectrum(Setup& setup) {
  ValidateSpace(setup);
  const std::size_t features = SpaceOf(setup).features();
  if (setup.Whole("index") > features)
    Reject("", "index is {}, but there are {} eigenvalues", setup.Whole("index"), features);
}

// `index` gives the place of the eigenvalue, from 1.
template <typename Index>
Derived Predicted(const std::string& name, const std::string& which, Index index) {
  return {name, which + " eigenvalue of the expected covariance, by quadrature",
          [index](const Setup& setup) {
            return core::ExpectCovariance(SpaceOf(setup)).Eigenvalue(index(setup) - 1);
          }};
}

std::vector<Derived> PredictedEigenvalues() {
  return {
      Predicted("predicted_largest", "the largest", [](const Setup&) { return std::size_t{1}; }),
      Predicted("predicted_second", "the second", [](const Setup&) { return std::size_t{2}; }),
      Predicted("predicted_smallest", "the smallest",
                [](const Setup& setup) { return SpaceOf(setup).features(); })};
}

Cost NormsCost(std::span<const Setup> setups, core::Precision /*always double*/) {
  const core::FeatureSpace space = SpaceOf(setups[0]);
  const double holdout = space.data.IsGaussian() ? 0 : setups[0].Number("holdout");
  const auto p = static_cast<double>(space.features());
  const Cost features = DenseCost(setups[0], holdout);
  return {features.seconds +
              2 * p * p * (10 * p + std::max(holdout, setups[0].Number("d"))) * kSecondsPerFlop,
          features.bytes + 32 * p * p};
}

// Without a learner there is only ever one setup.
Outcomes SampleNorms(std::span<const Setup> setups, const core::ReplicateRange& range) {
  const core::FeatureSpace space = SpaceOf(setups[0]);
  const core::ExpectedCovariance expected = core::ExpectCovariance(space);
  return EachReplicate(1, range, [&](std::uint64_t replicate) {
    const core::CovarianceNorms n =
        core::StudyNorms(space, expected, setups[0].Whole("holdout"), range.seed, replicate);
    return std::vector<Outcome>{{n.norm, n.deviation, n.trace, n.square_along, n.square_trace}};
  });
}

Outcome SampleMoments(const Setup& setup, std::uint64_t seed, std::uint64_t replicate) {
  const core::FeatureMoments m =
      core::StudyMoments(SpaceOf(setup), setup.Whole("samples"), seed, replicate);
  return {m.length, m.along, m.length_along, m.length_squared, m.kurtosis};
}

}  // namespace

Experiment SpectrumExperiment() {
  std::vector<Derived> derived = PredictedEigenvalues();
  derived.push_back(Predicted("predicted_eigenvalue", "the index-th",
                              [](const Setup& setup) { return setup.Whole("index"); }));
  return {.name = "rf-spectrum",
          .summary = "Eigenvalues of the features' covariance over x and W, by sampling",
          .keys = WithSpaceKeys(
              2, {{"samples", "16384", Domain::Whole(2, kMostSteps), Role::kData,
                   "inputs that pick the eigenvectors; as many more measure along them"},
                  {"index", "1", Domain::Whole(1, kMostUnits), Role::kReading,
                   "which eigenvalue to read, from the largest"}}),
          .quantities = {{"largest_eigenvalue", "of the expected covariance"},
                         {"second_eigenvalue", "the second largest, counting repeats"},
                         {"smallest_eigenvalue", "of the expected covariance"},
                         {"eigenvalue", "the index-th largest", Shown::kOnRequest}},
          .derived = derived,
          .engine = MakeEngine(SpectrumCost, SampleSpectra),
          .validate = ValidateSpectrum,
          .digest_of_data = DataDigest};
}

Experiment NormsExperiment() {
  return {.name = "rf-norms",
          .summary = "The covariance S of the features for one W",
          .keys = WithSpaceKeys(2, {HoldoutKey()}),
          .quantities =
              {{"norm", "the spectral norm of S"},
               {"deviation", "that of S less its mean over W"},
               {"trace", "of S"},
               {"square_along",
                "u' S^2 u, where the unit vector u has equal weights on the first m features"},
               {"square_trace", "the trace of S^2"}},
          .derived = PredictedEigenvalues(),
          .engine = MakeEngine(NormsCost, SampleNorms),
          .validate = ValidateSpace,
          .digest_of_data = DataDigest};
}

Experiment MomentsExperiment() {
  const ChooseEngine engine = SeparateRuns(
      [](const Setup& setup) { return DenseCost(setup, setup.Number("samples")); }, SampleMoments);
  return {.name = "rf-moments",
          .summary = "Fourth moments of the features phi for one W, by sampling",
          .keys = WithSpaceKeys(1, {{"samples", "1024", Domain::Whole(2, kMostUnits), Role::kData,
                                     "inputs behind each mean"}}),
          .quantities = {{"length", "the mean of |phi|^2"},
                         {"along",
                          "that of <u, phi>^2, where the unit vector u has equal weights on the "
                          "first m features"},
                         {"length_along", "the mean of their product"},
                         {"length_squared", "the mean of |phi|^4"},
                         {"kurtosis", "of a single feature"}},
          .derived = {},
          .engine = engine,
          .validate = ValidateSpace,
          .digest_of_data = DataDigest};
}

}  // namespace ratecheck::rates
