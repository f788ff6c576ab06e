// Fits the power of a logarithm beside a claimed exponent.
#pragma once

#include <optional>

#include "slope.h"

namespace ratecheck::internal {

// Powers of logarithms are whole numbers or halves, so this tells each from the next.
inline constexpr double kLogPowerTolerance = 0.25;

// Nothing if too few sizes have a positive logarithm.
std::optional<LogPowerFit> FitLogPower(const SlopeAnalysis& analysis, const Rate& claim);

}  // namespace ratecheck::internal
