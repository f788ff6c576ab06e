#include <algorithm>
#include <utility>

#include "experiments/built_in.h"

namespace ratecheck::rates {

std::vector<std::vector<Outcome>> EachReplicate(
    std::size_t setups, const core::Batch& batch,
    const std::function<std::vector<Outcome>(std::uint64_t)>& run) {
  std::vector<std::vector<Outcome>> outcomes(setups);
  for (std::size_t i = 0; i < batch.count; ++i) {
    std::vector<Outcome> replicate = run(batch.first + i);
    for (std::size_t k = 0; k < setups; ++k) outcomes[k].push_back(std::move(replicate[k]));
    batch.advance(1 / static_cast<double>(batch.count));
  }
  return outcomes;
}

Engine SeparateRuns(std::function<Cost(const Setup&)> cost,
                    std::function<Outcome(const Setup&, std::uint64_t, std::uint64_t)> measure) {
  const auto total_cost = [cost = std::move(cost)](std::span<const Setup> setups, core::Precision) {
    Cost total;
    for (const Setup& setup : setups) {
      const Cost own = cost(setup);
      total = {total.seconds + own.seconds, std::max(total.bytes, own.bytes)};
    }
    return total;
  };
  const auto simulate = [measure = std::move(measure)](std::span<const Setup> setups,
                                                       const core::Batch& batch) {
    return EachReplicate(setups.size(), batch, [&](std::uint64_t replicate) {
      std::vector<Outcome> outcomes;
      for (const Setup& setup : setups) outcomes.push_back(measure(setup, batch.seed, replicate));
      return outcomes;
    });
  };
  return {AlwaysDouble, total_cost, simulate};
}

Engine Exact(std::function<Cost(const Setup&)> cost, std::function<Outcome(const Setup&)> compute) {
  Engine engine = SeparateRuns(
      std::move(cost), [compute = std::move(compute)](const Setup& setup, std::uint64_t,
                                                      std::uint64_t) { return compute(setup); });
  engine.exact = true;
  return engine;
}

}  // namespace ratecheck::rates
