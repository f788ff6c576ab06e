#pragma once

#include <cstddef>

namespace ratecheck::core {

// The first nodes of a rule's script: w, g, eta, t, T and i. A custom problem's formulas have the
// same places for the names that they know.
enum RuleInput : std::size_t {
  kParameter,
  kGradient,
  kStepSize,
  kStepNumber,
  kHorizon,
  kCoordinate,
  kRuleInputs
};

}  // namespace ratecheck::core
