// Runs searches side by side.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ratecheck/claims/sweep.h"
#include "ratecheck/running/runner.h"

namespace ratecheck::rates {

struct Sought {
  Sweep* sweep;
  std::size_t replicates;
  double allowed_divergence = 0;
};

// Fills in what the sweeps' searches find.
void RunSearches(const std::vector<Sought>& sweeps, Runner& runner, const std::string& label);

// The first of the sweep's searches' findings that has this text, as "at T = 100 the best ...".
std::string FirstFinding(const Sweep& sweep, std::string Found::*text, bool with_size = true);

// Where a solver refused once it had run, and so left the sweep without a value, or nothing.
std::string FirstRefusal(const Sweep& sweep, const Runner& runner);

}  // namespace ratecheck::rates
