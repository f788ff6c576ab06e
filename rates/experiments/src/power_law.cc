// The quadratic and the linear model on independent inputs.
#include "power_law.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ratecheck/core/lemmas.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

core::Precision ChoosePrecision(const Setup& setup) {
  const core::PowerLaw law = LawOf(setup);
  if (!law.DrawsInLanes()) return core::Precision::kDouble;
  // The estimate can take as long as a short run, and each setup is asked about several times.
  constexpr std::size_t kMostRemembered = 256;
  thread_local std::map<decltype(setup.parameters), core::Precision> safe;
  if (safe.size() > kMostRemembered) safe.clear();
  if (!safe.contains(setup.parameters))
    safe[setup.parameters] =
        core::SafePrecision(law, setup.Whole("at"), LearnerOf(setup), setup.Whole("coordinate"));
  return PrecisionOf(setup, safe.at(setup.parameters));
}

Cost CostOf(std::span<const Setup> setups, core::Precision precision) {
  const Drawn drawn = LawOf(setups[0]).DrawsInLanes() ? Drawn::kInLanes : Drawn::kByReplicate;
  return RunCost(setups, setups[0].Number("M"), drawn, precision);
}

Outcome Read(const Setup& setup, const core::PowerLaw& law, const core::Snapshot& snapshot) {
  const double box = setup.Number("box");
  std::size_t learned = 0;
  while (learned < law.dimension && snapshot.lowest[learned] >= 1 - box &&
         snapshot.highest[learned] <= 1 + box)
    ++learned;
  const double place = snapshot.places[setup.Whole("coordinate") - 1];
  const double target = law.Target(setup.Number("coordinate"));
  const double square_of_unit = target == 0 ? 1 : std::pow(target, 2 / NumberOr(setup, "depth", 1));
  Outcome own = {place, square_of_unit * (place - 1) * (place - 1), static_cast<double>(learned),
                 std::ranges::max(snapshot.highest), std::ranges::min(snapshot.lowest)};
  if (setup.parameters.contains("prefix")) {
    const std::uint64_t prefix = setup.Whole("prefix");
    own.push_back(prefix == 0 ? 0
                              : core::PhaseTwoBound(law, snapshot.places, prefix,
                                                    setup.Number("eta"), setup.Number("T")));
  }
  return RegressionOutcome(snapshot, own);
}

Outcomes Simulate(std::span<const Setup> setups, const core::ReplicateRange& range) {
  const core::PowerLaw law = LawOf(setups[0]);
  return RecordSetups(
      setups, range.count,
      [&](const auto& recording, const auto& learners, const auto& sink) {
        core::RecordPowerLaw(law, recording, learners, range, sink);
      },
      [&](const Setup& setup, std::size_t, const core::Snapshot& snapshot) {
        return Read(setup, law, snapshot);
      });
}

void Validate(const Setup& setup) {
  ValidateRun(setup);
  for (const auto& [key, limit] : {std::pair("since", "at"), std::pair("coordinate", "M")}) {
    if (setup.Number(key) <= setup.Number(limit)) continue;
    Reject("", "{} is {}, but must be at most {}, which is {}", key, setup.Number(key), limit,
           setup.Number(limit));
  }
  const core::PowerLaw law = UnsizedLawOf(setup);
  ValidateFormula(law.spectrum, core::kOfSpectrum, setup.Number("M"));
  ValidateFormula(law.signal, core::kOfSignal, setup.Number("M"));
  // From this coordinate on the variance underflows, which matters unless the signal has long since
  // vanished.
  const double vanishing = std::min(setup.Number("M"), std::exp(700 / setup.Number("alpha")));
  if (!law.spectrum && vanishing < setup.Number("M") &&
      (law.signal || setup.Number("beta") * std::log(vanishing) < 40)) {
    Reject("", "M^-alpha is too small for a double; lower alpha or M");
  }
  if (setup.Number("since") > 0 && ModelOf(setup) == core::Parameterization::kSigned) {
    Reject("", "form=signed keeps no extremes; leave since out");
  }
}

Experiment PowerLawExperiment(std::string name, std::string summary,
                              const std::vector<Key>& own_keys,
                              const std::vector<Quantity>& own_quantities = {}) {
  // One for both models, so that they share their draws.
  static const ChooseEngine engine = InEitherPrecision(CostOf, Simulate, ChoosePrecision);
  const std::vector<Key> keys =
      Joined({PowerLawKeys(),
              own_keys,
              ScheduleKeys("tail-geometric"),
              OutputKeys("last"),
              {PrecisionKey(),
               {"start", "uniform", Domain::OneOf({"uniform", "target"}), Role::kLearner,
                "target starts at the true weights, so all error is variance"},
               ReadingKey(),
               {"since", "0", Domain::Whole(0, kMostSteps), Role::kLearner,
                "if not 0, learned, highest and lowest cover all steps from this one"},
               {"coordinate", "1", Domain::Whole(1, kMostSteps), Role::kReading,
                "the one that progress and square_error are about"},
               {"box", "0.25", Domain::Above(0), Role::kReading,
                "a coordinate is learned within this share of its target"}},
              RuleKeys(),
              SamplingKeys(),
              SpectrumKeys()});
  std::vector<Quantity> of_coordinates = {
      {"progress", "the coordinate's parameter over its target: v / v* or w / u*",
       Shown::kOnRequest},
      {"square_error", "the square of the coordinate's parameter less its target",
       Shown::kOnRequest},
      {"learned", "how many coordinates in a row, from the first, are in the box",
       Shown::kOnRequest},
      {"highest", "the largest progress of any coordinate", Shown::kOnRequest},
      {"lowest", "the smallest progress of any coordinate", Shown::kOnRequest}};
  Append(of_coordinates, own_quantities);
  return {.name = std::move(name),
          .summary = std::move(summary),
          .keys = keys,
          .quantities = RegressionQuantities(of_coordinates),
          .derived = {TailOfSignal(), FullSteps()},
          .engine = engine,
          .solver = PowerLawSolver(),
          .validate = Validate};
}

}  // namespace

Experiment QuadraticExperiment() {
  Experiment experiment = PowerLawExperiment(
      "quadratic", "SGD on <x, v^2> with power-law data",
      Joined({QuadraticKeys(),
              {{"prefix", "0", Domain::Whole(0, kMostSteps), Role::kReading,
                "the D of phase_two_bound, which is 0 while this is"}}}),
      {{"phase_two_bound",
        "the bound of Theorem 5.2 on reducible_risk, if Phase II begins after step at",
        Shown::kOnRequest, "prefix"}});
  experiment.derived.push_back(EscapeTime());
  return experiment;
}

Experiment LinearExperiment() {
  return PowerLawExperiment(
      "linear", "SGD on <x, w> with the same data",
      Joined({{{"w0", "0", Domain::AtLeast(0), Role::kLearner, "start of every coordinate"}},
              FitKeys()}));
}

}  // namespace ratecheck::rates
