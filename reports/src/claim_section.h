// The part of index.md about one claim.
#pragma once

#include <string>
#include <vector>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// The verdict with a mark that says whether it was the expected one.
std::string VerdictCell(const ClaimResult& claim);

// What follows the claim's heading. `parent` is the claim that it is a control of, if the report
// has that, and `plots` are the paths of its figures.
std::string ClaimSection(const ClaimResult& claim, const ClaimResult* parent,
                         const std::vector<std::string>& plots);

}  // namespace ratecheck::reports
