// The opening of a paper's page.
#pragma once

#include <string>

#include "ratecheck/verify/results.h"
#include "site_map.h"

namespace ratecheck::reports {

// What holds, what holds with a qualifier, what fails and what is open, all by this run's
// verdicts; then the errata, and the map from the paper's statements to claims.
std::string PaperOverview(const PaperResult& paper, const Results& results, const SiteMap& site);

}  // namespace ratecheck::reports
