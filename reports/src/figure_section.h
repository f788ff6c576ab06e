// The part of a report about one figure of a paper.
#pragma once

#include <string>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// What follows the figure's heading. `plot` is the path of its SVG, if it was drawn.
std::string FigureSection(const FigureResult& figure, const std::string& plot);

}  // namespace ratecheck::reports
