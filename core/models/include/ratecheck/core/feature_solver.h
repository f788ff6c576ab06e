// The mean bias and variance of SGD on random features without running it. The features are taken
// to be Gaussian with their true covariance, which makes the run one of the linear solver's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ratecheck/core/power_law_solver.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

// SGD from zero.
struct SolvedTraining {
  Training training = {};
  double steps = 1;
};

// Throws BeyondSolver.
void CheckSolvable(const SolvedTraining& solved);

// By training, for the W that the simulation draws for this replicate. Throws BeyondSolver.
[[nodiscard]] std::vector<BiasVariance> SolveDrawnFeatures(
    const FeatureProblem& problem, std::span<const SolvedTraining> trainings, std::uint64_t seed,
    std::uint64_t replicate);

// For standard normal inputs, with the eigenvalues that the covariance tends to as m and d grow.
// Its cost does not depend on them. Throws BeyondSolver.
[[nodiscard]] BiasVariance SolveLimitFeatures(const FeatureSpace& space,
                                              const SolvedTraining& solved);

}  // namespace ratecheck::core
