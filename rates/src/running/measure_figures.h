// Measures what planned figures show.
#pragma once

#include <vector>

#include "claims/plan.h"
#include "running/lab.h"

namespace ratecheck::rates {

// A tuned curve picks its setting on so many replicates, and shows only later ones.
inline constexpr std::size_t kTuningReplicates = 16;

std::vector<FigureResult> MeasureFigures(const std::vector<FigurePlan>& plans, Lab& lab);

}  // namespace ratecheck::rates
