// The ways in which a check's measurements can have moved, each with the noise of both runs.
#pragma once

#include <string>
#include <vector>

#include <map>
#include "ratecheck/verify/results.h"

namespace ratecheck::internal {

enum class ShiftKind { kExponent, kConstant, kPoint };

struct Shift {
  ShiftKind kind;
  double size;
  double standard_error;
  double degrees_of_freedom;
  double least;  // Anything smaller is of no interest, however certain.
  std::string text;
};

// The two checks have the same sizes.
std::vector<Shift> ShiftsBetween(const CheckResult& before, const CheckResult& after,
                                 bool same_method);

// The curves that a check has measured beside its own points.

// A grid's other rows, a comparison's other curve or a quantile, in units that `counterpart` can
// give too. Each key goes on from the quantity's name, as " with n = 64".
std::map<std::string, CheckResult> FurtherCurves(const CheckResult& check,
                                                 const CheckResult& counterpart);

}  // namespace ratecheck::internal
