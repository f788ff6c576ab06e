// Measures what planned figures show.
#pragma once

#include <vector>

#include "ratecheck/claims/plan.h"
#include "ratecheck/running/runner.h"

namespace ratecheck::rates {

std::vector<FigureResult> MeasureFigures(std::vector<FigurePlan> plans, Runner& runner);

}  // namespace ratecheck::rates
