// A figure's map as a grid of coloured cells.
#pragma once

#include <string>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// The figure must have a map. Cells that it lacks stay empty.
std::string HeatMapSvg(const FigureResult& figure);

}  // namespace ratecheck::reports
