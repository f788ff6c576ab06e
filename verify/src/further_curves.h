// The curves that a check has measured beside its own points.
#pragma once

#include <map>
#include <string>

#include "ratecheck/verify/results.h"

namespace ratecheck::internal {

// A grid's other rows, a comparison's other curve or a quantile, in units that `counterpart` can
// give too. Each key goes on from the quantity's name, as " with n = 64".
std::map<std::string, CheckResult> FurtherCurves(const CheckResult& check,
                                                 const CheckResult& counterpart);

}  // namespace ratecheck::internal
