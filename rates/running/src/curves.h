// From the outcomes of runs to the curves that verify judges.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "ratecheck/claims/sweep.h"
#include "ratecheck/running/runner.h"
#include "ratecheck/verify/curve.h"

namespace ratecheck::rates {

// Which replicates a curve is made of.
struct Sample {
  std::size_t count = 0;
  std::map<double, std::size_t> counts = {};  // For the sizes that have another number.
  // A formula is taken of each run. Otherwise it is taken of the means, and the runs are the
  // pseudo-values of the delta method, which carry its noise and its correlations.
  bool single_runs = false;
};

void RequestSweep(const Sweep& sweep, const Sample& sample, Runner& runner);

// `quantity` is one of the experiment's, an observed one or a result of the search, which must
// have been run. A search that found nothing gives NaN.
Curve MeasuredCurve(const Sweep& sweep, const std::string& quantity, const Sample& sample,
                    const Runner& runner);

}  // namespace ratecheck::rates
