#include <algorithm>
#include <utility>

#include "ratecheck/core/power_law_solver.h"
#include "ratecheck/experiments/experiment.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {

Simulator::Simulator(Choose precision, const Estimate& cost, const Simulate& simulate, bool exact)
    : precision_(std::move(precision)) {
  for (const core::Precision each : {core::Precision::kSingle, core::Precision::kDouble}) {
    engines_.at(static_cast<std::size_t>(each)) = {
        [=](std::span<const Setup> setups, const Replicates& wanted) {
          try {
            return simulate(setups,
                            {wanted.seed, wanted.first, wanted.count, each, wanted.advance});
          } catch (const core::BadValue& fault) {
            throw InputError(fault.what());
          } catch (const core::BeyondSolver& reason) {
            throw InputError(reason.what());
          }
        },
        [=](std::span<const Setup> setups) { return cost(setups, each); },
        [=](const Setup& setup) {
          return cost({&setup, 1}, core::Precision::kDouble).seconds;
        },
        exact, each == core::Precision::kSingle ? "single" : "double"};
  }
}

const Engine& Simulator::EngineFor(const Setup& setup) const {
  return engines_.at(static_cast<std::size_t>(precision_(setup)));
}

Outcomes EachReplicate(std::size_t setups, const core::ReplicateRange& range,
                       const std::function<std::vector<Outcome>(std::uint64_t)>& run) {
  Outcomes outcomes(setups);
  for (std::size_t i = 0; i < range.count; ++i) {
    std::vector<Outcome> replicate = run(range.first + i);
    for (std::size_t k = 0; k < setups; ++k) outcomes[k].push_back(std::move(replicate[k]));
    range.advance(1 / static_cast<double>(range.count));
  }
  return outcomes;
}

Simulator SeparateRuns(std::function<Cost(const Setup&)> cost,
                       std::function<Outcome(const Setup&, std::uint64_t, std::uint64_t)> measure,
                       bool exact) {
  const auto total_cost = [cost = std::move(cost)](std::span<const Setup> setups, core::Precision) {
    Cost total;
    for (const Setup& setup : setups) {
      const Cost own = cost(setup);
      total = {total.seconds + own.seconds, std::max(total.bytes, own.bytes)};
    }
    return total;
  };
  const auto simulate = [measure = std::move(measure)](std::span<const Setup> setups,
                                                       const core::ReplicateRange& range) {
    return EachReplicate(setups.size(), range, [&](std::uint64_t replicate) {
      std::vector<Outcome> outcomes;
      for (const Setup& setup : setups) outcomes.push_back(measure(setup, range.seed, replicate));
      return outcomes;
    });
  };
  return {AlwaysDouble, total_cost, simulate, exact};
}

Simulator Exact(std::function<Cost(const Setup&)> cost,
                std::function<Outcome(const Setup&)> compute) {
  return SeparateRuns(
      std::move(cost),
      [compute = std::move(compute)](const Setup& setup, std::uint64_t, std::uint64_t) {
        return compute(setup);
      },
      true);
}

}  // namespace ratecheck::rates
