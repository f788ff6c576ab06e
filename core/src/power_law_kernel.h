#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "ratecheck/core/power_law.h"

namespace ratecheck::core {

// Receives the parameters that one learner returns in one replicate of the batch.
using ParameterSink =
    std::function<void(std::size_t learner, std::size_t replicate, std::span<double> parameters)>;

// Runs SGD with one replicate in each vector lane. A replicate takes its draws from the first
// generator of GaussianStream(seed, replicate): for each step the inputs, then the noise, then one
// more if that makes the count even.
void RunPowerLawKernel(const PowerLaw& law, std::uint64_t steps, std::span<const Learner> learners,
                       const Batch& batch, const ParameterSink& sink);

}  // namespace ratecheck::core
