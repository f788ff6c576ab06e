// Power-law random features, as in Paquette, Paquette, Xiao and Pennington (2024).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ratecheck/core/power_law_solver.h"

namespace ratecheck::core {

// x_j ~ N(0, j^-2a) for j = 1 to v, and the label is the sum of j^-b x_j plus the noise. The model
// is linear in W'x, where W is v by d with N(0, 1/d) entries. Each replicate draws its own W, and
// its tail is the risk of the best weights for that W.
struct Plrf {
  double a = 1;
  double b = 1;
  std::size_t v = 1;
  std::size_t d = 1;  // At most v.
  double sigma = 0;
  Distribution noise = Distribution::kGaussian;
  // Scales the features so that their covariance has the trace 1.
  bool unit_trace = false;
  Sampling sampling = {};
};

// Linear rules run in the eigenbasis of the features, where a step costs d and not d^2. Always in
// double precision. If one learner needs the basis, all run in it, and on other draws.
void RecordPlrf(const Plrf& plrf, const Recording& recording, std::span<const Learner> learners,
                const ReplicateRange& range, const SnapshotSink& sink);

// Whether the learner must run in the basis of the features themselves, as Adam must.
[[nodiscard]] bool NeedsBasis(const Learner& learner);

// The mean over the examples for one replicate's W. The runs give the learners alone. Only the
// reducible risk and the tail are filled in. Throws BeyondSolver.
[[nodiscard]] std::vector<Snapshot> SolvePlrf(const Plrf& plrf, std::span<const LongRun> runs,
                                              std::uint64_t seed, std::uint64_t replicate);

}  // namespace ratecheck::core
