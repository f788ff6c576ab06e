// The experiments of the quadratic paper.
#include "ratecheck/core/power_law.h"

#include "experiments/built_in.h"

namespace ratecheck::rates {
namespace {

constexpr const char* kQuadratic = "quadratic";

core::PowerLaw LawOf(const Setup& setup) {
  return {setup.Number("alpha"), setup.Number("beta"), setup.Whole("M"), setup.Number("sigma")};
}

core::Learner LearnerOf(const Setup& setup) {
  const bool quadratic = setup.experiment->name == kQuadratic;
  return {quadratic ? core::Parameterization::kQuadratic : core::Parameterization::kLinear,
          quadratic ? setup.Number("v0") : 0,
          ScheduleOf(setup, setup.Number("eta"), setup.Number("decay"), setup.Whole("T")),
          OutputOf(setup)};
}

core::Precision ChoosePrecision(const Setup& setup) {
  return PrecisionOf(setup, core::SafePrecision(LawOf(setup), setup.Whole("T"), LearnerOf(setup)));
}

Cost CostOf(std::span<const Setup> setups, core::Precision precision) {
  const auto learners = static_cast<double>(setups.size());
  const double dimension = setups[0].Number("M");
  const std::size_t lanes = core::ReplicatesPerVector(precision);
  const double seconds_per_vector = (5 + learners) * 1e-9;
  return {setups[0].Number("T") * (dimension + 4) * seconds_per_vector / static_cast<double>(lanes),
          dimension * static_cast<double>(lanes) * 8 * (4 + 3 * learners), lanes};
}

std::vector<std::vector<Outcome>> Simulate(std::span<const Setup> setups,
                                           const core::Batch& batch) {
  const core::PowerLaw law = LawOf(setups[0]);
  const double tail = law.Tail();
  std::vector<core::Learner> learners;
  for (const Setup& setup : setups) learners.push_back(LearnerOf(setup));
  std::vector<std::vector<Outcome>> outcomes;
  for (const auto& risks : core::SimulatePowerLaw(law, setups[0].Whole("T"), learners, batch)) {
    outcomes.emplace_back();
    for (const double risk : risks) {
      outcomes.back().push_back(risk == core::kDiverged ? Outcome{} : Outcome{risk, tail / risk});
    }
  }
  return outcomes;
}

double FullSteps(const Setup& setup) {
  return LearnerOf(setup).schedule.FullSteps(setup.Whole("T"));
}

Experiment PowerLawExperiment(std::string name, std::string summary,
                              const std::vector<Key>& own_keys) {
  static const Engine engine = {ChoosePrecision, CostOf, Simulate};
  std::vector<Key> keys = {
      {"alpha", "3", Domain::Above(1), Role::kData, "input i has variance i^-alpha"},
      {"beta", "2", Domain::Above(1), Role::kData, "input i carries signal i^-beta"},
      {"M", "16", Domain::Whole(1, kMostSteps), Role::kData, "inputs that the model sees"},
      {"T", "1000", Domain::Whole(1, kMostSteps), Role::kData, "steps, each on a fresh sample"},
      {"sigma", "1", Domain::AtLeast(0), Role::kData, "deviation of the label noise"},
      {"eta", "0.05", Domain::AtLeast(0), Role::kLearner, "first step size"},
      {"decay", "0.5", Domain::AtLeast(0), Role::kLearner,
       "with schedule=polynomial, steps fall as t^-decay"}};
  keys.insert(keys.end(), own_keys.begin(), own_keys.end());
  return {std::move(name),
          std::move(summary),
          WithSgdKeys(keys, "tail-geometric", "last"),
          {{"excess_risk", "test error above sigma^2, the tail included"},
           {"tail_share", "the share of it that is the tail"}},
          {{"tail", "the signal beyond M", [](const Setup& setup) { return LawOf(setup).Tail(); }},
           {"S", "the sum of the step sizes over eta", FullSteps}},
          &engine};
}

}  // namespace

Experiment QuadraticExperiment() {
  Experiment experiment = PowerLawExperiment(
      kQuadratic, "SGD on <x, v^2> with power-law data",
      {{"v0", "0.5", Domain::AtLeast(0), Role::kLearner, "start of every coordinate"}});
  experiment.derived.push_back({"L",
                                "the time that the last learned coordinate needs to escape from v0",
                                [](const Setup& setup) {
                                  return core::EscapeTime(LawOf(setup), setup.Number("v0"),
                                                          setup.Number("eta") * FullSteps(setup));
                                }});
  return experiment;
}

Experiment LinearExperiment() {
  return PowerLawExperiment("linear", "SGD on <x, w> from w = 0 with the same data", {});
}

}  // namespace ratecheck::rates
