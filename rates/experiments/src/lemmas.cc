// The auxiliary lemmas of the quadratic paper, which run no SGD.
#include "ratecheck/core/lemmas.h"

#include "built_in.h"

namespace ratecheck::rates {

Experiment StepSumExperiment() {
  const ChooseEngine engine =
      Exact([](const Setup& setup) { return Cost{3e-9 * setup.Number("T")}; },
            [](const Setup& setup) {
              return Outcome{core::DampedStepSum(setup.Number("c"), setup.Number("eta"),
                                                 setup.Whole("K"), setup.Whole("T"))};
            });
  return {
      "step-sum",
      "The damped sum of squared steps in Lemma E.4",
      {{"c", "1", Domain::Above(0), Role::kData, "the damping"},
       {"eta", "0.5", Domain::Above(0), Role::kData, "first step size"},
       {"K", "10", Domain::Whole(1, kMostSteps), Role::kData, "steps between halvings"},
       {"T", "100", Domain::Whole(1, kMostSteps), Role::kData, "the last step, counted from 0"}},
      {{"step_sum", "the sum of eta_t^2 times the product of 1 - c eta_i over i >= t"}},
      {},
      engine};
}

Experiment ContractionExperiment() {
  const ChooseEngine engine =
      Exact([](const Setup& setup) { return Cost{2e-9 * setup.Number("T") * setup.Number("M")}; },
            [](const Setup& setup) {
              return Outcome{core::LargestContraction(
                  {setup.Number("alpha"), setup.Number("beta"), setup.Whole("M")}, setup.Whole("D"),
                  setup.Number("eta"), setup.Whole("T"))};
            });
  return {"contraction",
          "The contraction bound of Lemma E.5",
          {{"alpha", "3", Domain::Above(1), Role::kData, "input i has variance i^-alpha"},
           {"beta", "2", Domain::Above(1), Role::kData, "input i carries signal i^-beta"},
           {"M", "32", Domain::Whole(1, kMostSteps), Role::kData, "coordinates"},
           {"D", "16", Domain::Whole(0, kMostSteps), Role::kData, "those of them that contract"},
           {"T", "1000", Domain::Whole(1, kMostSteps), Role::kData, "steps"},
           {"eta", "0.05", Domain::Above(0), Role::kData, "step size"}},
          {{"contraction", "the largest entry of (t + 1) eta (I - eta H^)^2t H for t < T"}},
          {},
          engine};
}

Experiment FourthMomentExperiment() {
  const ChooseEngine engine = SeparateRuns(
      [](const Setup& setup) {
        const double order = setup.Number("M");
        const double width = order + setup.Number("rank");
        return Cost{setup.Number("samples") * order * (2e-10 * width + 4e-9),
                    8 * order * (4 * width + 2048)};
      },
      [](const Setup& setup, std::uint64_t seed, std::uint64_t replicate) {
        return Outcome{core::SampleFourthMoment(
            {setup.Number("alpha"), setup.Whole("M"), setup.Whole("rank"),
             Choice<core::Distribution>(setup, "inputs"), setup.Whole("samples")},
            seed, replicate)};
      });
  return {"fourth-moment",
          "The fourth moments of Lemma E.6, by sampling",
          {{"alpha", "3", Domain::Above(1), Role::kData, "input i has variance i^-alpha"},
           {"M", "8", Domain::Whole(1, kMostUnits), Role::kData, "inputs"},
           {"rank", "1", Domain::Whole(1, kMostUnits), Role::kData, "of the random matrix B"},
           {"inputs", "gaussian", Domain::OneOf(kDistributions), Role::kData, "their distribution"},
           {"samples", "16384", Domain::Whole(2, kMostSteps), Role::kData,
            "inputs that pick the worst direction; as many more measure along it"}},
          {{"gamma", "the least constant for which the lemma holds with a random A and B"}},
          {},
          engine};
}

}  // namespace ratecheck::rates
