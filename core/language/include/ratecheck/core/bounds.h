// Interval arithmetic on a script, which tells what a formula may do between the places where it is
// evaluated.
#pragma once

#include <functional>
#include <vector>

#include "ratecheck/core/script.h"

namespace ratecheck::core {

// Both ends are NaN where nothing is known, not even that the value is a number.
struct Range {
  double low = 0;
  double high = low;
};

// Of every node that does not depend on the data, given those of the script's first inputs.
[[nodiscard]] std::vector<Range> BoundsOf(const Script& script, std::vector<Range> inputs);

// The script's inputs while its variable is within a range.
using InputsOver = std::function<std::vector<Range>(const Range&)>;

// Whether the script may have a bump, a wave or a jump on `stretch` that a few points would miss.
// `variable` is kByStep or kByCoordinate.
[[nodiscard]] bool MayHideDetail(const Script& script, unsigned variable, const Range& stretch,
                                 const InputsOver& inputs);

}  // namespace ratecheck::core
