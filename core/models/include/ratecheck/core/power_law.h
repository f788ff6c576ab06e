// Runs on the power-law problem.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ratecheck/core/power_law_problem.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::core {

// The learners see the same examples, which are the larger part of the cost.
void RecordPowerLaw(const PowerLaw& law, const Recording& recording,
                    std::span<const Learner> learners, const ReplicateRange& range,
                    const SnapshotSink& sink);

// Single only where an estimate shows that its rounding stays below a thousandth of the reducible
// risk after so many steps, and slight in the error of the `coordinate` that is read.
[[nodiscard]] Precision SafePrecision(const PowerLaw& law, std::uint64_t steps,
                                      const Learner& learner, std::size_t coordinate = 1);

// L = ln(1 + u*_i / v0^2), the time that the quadratic model's coordinate i needs to grow from v0
// to its target, in units of its own rate. It is taken at the last coordinate to get there: the i
// with 2 (sum of steps) i^-((alpha + beta) / 2) = L.
[[nodiscard]] double EscapeTime(const PowerLaw& law, double start, double sum_of_steps);

}  // namespace ratecheck::core
