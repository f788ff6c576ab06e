// Parts of the method that the program shares with this library. Not part of the public API.
#pragma once

#include <cstddef>
#include <optional>

#include "ratecheck/verify/claim.h"
#include "ratecheck/verify/judgement.h"

namespace ratecheck::internal {

// Four fitted coefficients, and three residuals to judge the fit by.
inline constexpr std::size_t kFewestSizesForLogPower = 7;

// The t with P(T > t) = tail. Normal for infinite degrees of freedom.
double StudentQuantile(double degrees_of_freedom, double tail);

Interval AllowedExponents(const Rate& claim);

// Holds inside `allowed`, and is refuted outside it by more than `guard`.
Verdict Compare(const Interval& interval, const Interval& allowed, double guard = 0);

}  // namespace ratecheck::internal
