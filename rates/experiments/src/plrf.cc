// The linear model on power-law random features.
#include "ratecheck/core/plrf.h"

#include <algorithm>
#include <cmath>

#include <array>
#include "built_in.h"
#include "power_law.h"
#include "ratecheck/core/linear_system.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

core::Plrf PlrfOf(const Setup& setup) {
  return {.a = setup.Number("a"),
          .b = setup.Number("b"),
          .v = setup.Whole("v"),
          .d = setup.Whole("d"),
          .sigma = setup.Number("sigma"),
          .noise = Choice<core::Distribution>(setup, "noise"),
          .unit_trace = setup.Word("features") == "unit-trace",
          .sampling = SamplingOf(setup)};
}

Cost DrawingCost(const Setup& setup) {
  const double d = setup.Number("d");
  const double v = setup.Number("v");
  return {d * v * (3e-9 + 4e-11 * d) + d * d * (1e-7 + 2e-10 * d), 8 * d * (v + 4 * d)};
}

Cost PlrfCost(std::span<const Setup> setups, core::Precision precision) {
  const core::Plrf plrf = PlrfOf(setups[0]);
  const core::PowerLaw alike{.sigma = plrf.sigma, .noise = plrf.noise, .sampling = plrf.sampling};
  Drawn drawn = alike.DrawsInLanes() ? Drawn::kInLanes : Drawn::kByReplicate;
  if (std::ranges::any_of(setups, core::NeedsBasis, LearnerOf)) drawn = Drawn::kDense;
  const Cost run = RunCost(setups, setups[0].Number("d"), drawn, precision);
  const Cost draw = DrawingCost(setups[0]);
  return {run.seconds + draw.seconds, run.bytes + draw.bytes, run.side_by_side};
}

Outcomes SimulatePlrf(std::span<const Setup> setups, const core::ReplicateRange& range) {
  return RecordSetups(
      setups, range.count,
      [&](const auto& recording, const auto& learners, const auto& sink) {
        core::RecordPlrf(PlrfOf(setups[0]), recording, learners, range, sink);
      },
      [](const Setup&, std::size_t, const core::Snapshot& snapshot) {
        return RegressionOutcome(snapshot);
      });
}

core::LongRun LongPlrfRun(const Setup& setup) { return LongLearnerOf(setup, setup.Number("d")); }

Cost PlrfSolvingCost(std::span<const Setup> setups, core::Precision /*always double*/) {
  Cost cost = DrawingCost(setups[0]);
  cost.seconds += static_cast<double>(setups.size()) * setups[0].Number("d") * 2e-4;
  return cost;
}

Outcomes SolvePlrfSetups(std::span<const Setup> setups, const core::ReplicateRange& range) {
  std::vector<core::LongRun> runs = Mapped(setups, LongPlrfRun);
  return EachReplicate(setups.size(), range, [&](std::uint64_t replicate) {
    return Mapped(
        core::SolvePlrf(PlrfOf(setups[0]), runs, range.seed, replicate),
        [&](const auto& solved) { return RiskOutcome(solved.reducible_risk, solved.tail); });
  });
}

std::string PlrfObjection(const Setup& setup) {
  return ObjectionOf(setup, [&] { core::CheckSolvableInEigenbasis(LongPlrfRun(setup)); });
}

void ValidatePlrf(const Setup& setup) {
  ValidateRun(setup);
  const double d = setup.Number("d");
  if (setup.Number("v") < d)
    Reject("", "v is {}, but must be at least d = {}", setup.Number("v"), d);
  // A square W has a smallest singular value about d times below its others.
  const double spread =
      std::pow(d, setup.Number("a")) / (1 - std::sqrt((d - 1) / setup.Number("v")));
  if (spread * spread > 1e13) {
    Reject("", "rounding would hide the features' smallest eigenvalues; lower a or d, or raise v");
  }
}

}  // namespace

Experiment PlrfExperiment() {
  // Two, so that a learner's company cannot change its basis.
  const std::array engines = {MakeEngine(PlrfCost, SimulatePlrf),
                              MakeEngine(PlrfCost, SimulatePlrf)};
  std::vector<Key> keys =
      Joined({{{"a", "1", Domain::AtLeast(0), Role::kData, "input j has variance j^-2a"},
               {"b", "0.7", Domain::AtLeast(-10), Role::kData, "input j has the true weight j^-b"},
               {"v", "4 * d", Domain::Whole(1, kMostUnits), Role::kData, "inputs"},
               {"d", "64", Domain::Whole(1, kMostUnits), Role::kData, "random features of them"},
               {"features", "raw", Domain::OneOf({"raw", "unit-trace"}), Role::kData,
                "unit-trace scales them, as dividing eta by their covariance's trace would"}},
              RunKeys(),
              ScheduleKeys("constant"),
              OutputKeys("last"),
              RuleKeys(),
              SamplingKeys(),
              FitKeys(),
              {ReadingKey()}});
  FindIn(keys, "sigma", &Key::name)->default_value = "0";
  return {.name = "plrf",
          .summary = "The linear model on random features of power-law data",
          .keys = keys,
          .quantities = RegressionQuantities(),
          .derived = {FullSteps()},
          .engine = [=](const Setup& setup) -> const Engine& {
            return engines.at(core::NeedsBasis(LearnerOf(setup)) ? 1 : 0)(setup);
          },
          .solver = {MakeEngine(PlrfSolvingCost, SolvePlrfSetups), RiskQuantities().size(),
                     PlrfObjection},
          .validate = ValidatePlrf};
}

}  // namespace ratecheck::rates
