// The mean flow of the quadratic model under plain SGD, with the variance round it.
#pragma once

#include "ratecheck/core/power_law_solver.h"

namespace ratecheck::core {

// Throws BeyondSolver.
void CheckQuadratic(const LongRun& run);
[[nodiscard]] double SolveQuadratic(const LongRun& run);

}  // namespace ratecheck::core
