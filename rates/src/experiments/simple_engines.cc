#include <algorithm>
#include <utility>

#include "experiments/built_in.h"

namespace ratecheck::rates {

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
    std::vector<std::vector<Outcome>> outcomes;
    for (const Setup& setup : setups) {
      outcomes.emplace_back();
      for (std::size_t i = 0; i < batch.count; ++i) {
        outcomes.back().push_back(measure(setup, batch.seed, batch.first + i));
        batch.advance(1 / static_cast<double>(batch.count * setups.size()));
      }
    }
    return outcomes;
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
