// Follows the advice on true claims that were inconclusive, and counts how often they then hold.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "families.h"
#include "ratecheck/verify/calibration.h"

namespace ratecheck::internal {

// Each is for a calibration of so many curves a family.
using AdviceTrials = std::function<std::vector<CalibrationTarget>(std::size_t curves, Bits&)>;

std::vector<AdviceTrials> AllAdviceTrials();

}  // namespace ratecheck::internal
