// A problem that the user gives by its stochastic gradient.
#include "ratecheck/core/custom.h"

#include "built_in.h"
#include "power_law.h"

namespace ratecheck::rates {
namespace {

core::CustomProblem CustomProblemOf(const Setup& setup) {
  const auto formula = [&](const char* key) {
    return core::ParseCustomFormula(setup.Word(key), setup.ConstantsFor(key));
  };
  return {setup.Whole("M"), formula("gradient"), formula("loss"), setup.Whole("batch")};
}

Cost CustomCost(std::span<const Setup> setups, core::Precision precision) {
  const Setup& setup = setups[0];
  const auto learners = static_cast<double>(setups.size());
  const std::size_t lanes = core::ReplicatesPerVector(precision);
  const double vectors = setup.Number("T") * setup.Number("batch") * (setup.Number("M") + 8);
  double bytes = core::BytesOf(CustomProblemOf(setup), lanes);
  for (const Setup& learner : setups)
    bytes += setup.Number("M") * static_cast<double>(lanes) * BytesOfLearner(learner);
  return {vectors * (5 + 4 * learners) * 1e-9 / static_cast<double>(lanes), bytes, lanes};
}

Outcomes SimulateCustomSetups(std::span<const Setup> setups, const core::ReplicateRange& range) {
  const Setup& setup = setups[0];
  const core::CustomProblem problem = CustomProblemOf(setup);
  std::vector<core::Learner> learners = Mapped(setups, LearnerOf);
  return Mapped(core::SimulateCustom(problem, setup.Whole("T"), learners, range),
                [](const auto& losses) {
                  return Mapped(losses, [](double loss) {
                    return loss == core::kDiverged ? Outcome{} : Outcome{loss};
                  });
                });
}

}  // namespace

Experiment CustomExperiment() {
  const Domain formula = {.formula = "a formula in w, i, t, T, eta, normal() and uniform()",
                          .parse = [](const std::string& text, const core::Constants& constants) {
                            return core::ParseCustomFormula(text, constants)->own_names;
                          }};
  return {.name = "custom",
          .summary = "Any rule on a stochastic gradient that is a formula",
          .keys = Joined({{{"M", "1", Domain::Whole(1, kMostUnits), Role::kData, "coordinates"},
                           {"T", "1000", Domain::Whole(1, kMostSteps), Role::kData, "steps"},
                           {"gradient", "w + normal()", formula, Role::kData, "of coordinate i"},
                           {"loss", "w^2 / 2", formula, Role::kData, "summed over the coordinates"},
                           {"w0", "1", Domain{}, Role::kLearner, "start of every coordinate"}},
                          StepKeys(),
                          ScheduleKeys("constant"),
                          OutputKeys("last"),
                          RuleKeys(),
                          {BatchKey(false)}}),
          .quantities = {{"loss", "the loss of the output"}},
          .derived = {FullSteps()},
          .engine = MakeEngine(CustomCost, SimulateCustomSetups),
          .validate = [](const Setup& setup) { ValidateSchedule(setup); }};
}

}  // namespace ratecheck::rates
