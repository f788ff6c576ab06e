// How long a linear recursion z <- (I + D) z keeps up an oscillation.
#pragma once

#include <array>
#include <cstddef>

#include "ratecheck/core/linear_rule.h"

namespace ratecheck::core {

using SmallMatrix = std::array<LinearRule::Column, LinearRule::kMostVariables>;

struct Swing {
  bool oscillates = false;
  // ln |eigenvalue of I + D|: the greatest among those that oscillate, or else among all.
  double log_kept = 0;
};

// Of the first `order` rows and columns of D.
[[nodiscard]] Swing SlowestSwing(const SmallMatrix& d, std::size_t order);

}  // namespace ratecheck::core
