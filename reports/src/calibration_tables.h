// The method's measured error rates as tables, for the terminal and for index.md.
#pragma once

#include <string>

#include "ratecheck/verify/calibration.h"

namespace ratecheck::reports {

std::string CalibrationSection(const Calibration& calibration);

}  // namespace ratecheck::reports
