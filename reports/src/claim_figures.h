// Chooses what to draw for a claim.
#pragma once

#include <vector>

#include "figure.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// One figure for each check, except that value checks with the same tolerance share one.
std::vector<Figure> ClaimFigures(const ClaimResult& claim);

}  // namespace ratecheck::reports
