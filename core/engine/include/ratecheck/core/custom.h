// A problem whose stochastic gradient and loss are formulas in w, i, t, T and eta, the size of step
// t. Each normal() and uniform() in them is a fresh draw for every coordinate and example.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ratecheck/core/learner.h"
#include "ratecheck/core/script.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::core {

// Throws FormulaError.
[[nodiscard]] std::shared_ptr<const Script> ParseCustomFormula(std::string_view text,
                                                               const Constants& constants = {});

struct CustomProblem {
  std::size_t dimension = 1;
  std::shared_ptr<const Script> gradient;
  // Summed over the coordinates, unless it is the same for all of them, as sum(w^2) is.
  std::shared_ptr<const Script> loss;
  std::uint64_t batch = 1;
};

// The memory that one vector of replicates needs beside the learners'.
[[nodiscard]] double BytesOf(const CustomProblem& problem, std::size_t lanes);

// The loss of each learner's output, or kDiverged, by learner and then by replicate. The learners
// are linear, and the run is in double precision.
[[nodiscard]] std::vector<std::vector<double>> SimulateCustom(const CustomProblem& problem,
                                                              std::uint64_t steps,
                                                              std::span<const Learner> learners,
                                                              const ReplicateRange& range);

}  // namespace ratecheck::core
