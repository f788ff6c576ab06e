// The experiments that Experiments() lists, and the keys that those which run SGD have in common.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiments/experiment.h"
#include "ratecheck/core/output.h"
#include "ratecheck/core/schedule.h"

namespace ratecheck::rates {

Experiment QuadraticExperiment();
Experiment LinearExperiment();
Experiment RandomFeaturesExperiment();
Experiment SpectrumExperiment();

// Whole numbers up to here are exact in a double.
inline constexpr double kMostSteps = 1e15;

// Appends schedule, output and precision, with these defaults for the first two.
std::vector<Key> WithSgdKeys(std::vector<Key> keys, const std::string& schedule,
                             const std::string& output);

core::Schedule ScheduleOf(const Setup& setup, double first_step, double decay, std::uint64_t steps);
core::Output OutputOf(const Setup& setup);
// `safe` is what "auto" stands for.
core::Precision PrecisionOf(const Setup& setup, core::Precision safe);

}  // namespace ratecheck::rates
