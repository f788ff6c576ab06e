// Measures what plans ask for. It judges claims, adding replicates where a look leaves one open.
#pragma once

#include <vector>

#include "ratecheck/claims/plan.h"
#include "ratecheck/running/runner.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::rates {

// A claim sees only the replicates that its own looks call for, so its result does not depend on
// which other claims are checked with it.
std::vector<ClaimResult> CheckClaims(const std::vector<Plan>& plans, Runner& runner);

std::vector<FigureResult> MeasureFigures(std::vector<FigurePlan> plans, Runner& runner);

}  // namespace ratecheck::rates
