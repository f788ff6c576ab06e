// What a claim about a rate means, before any data are weighed.
#pragma once

#include <optional>
#include <string>

#include "ratecheck/verify/claim.h"

namespace ratecheck::internal {

// These throw std::invalid_argument for a claim that contradicts itself.
void CheckTolerance(const std::optional<double>& tolerance);
void CheckDeclarations(const Declarations& declared);
void CheckRate(const Rate& claim);

// An order's default counts as stated: it is wide on purpose, and means what it says.
bool HasDefaultTolerance(const Rate& claim);
bool IsJudgedOnItsLogarithm(const Rate& claim);

// The name of what the rate is in.
std::string AxisName(const Rate& claim, const std::string& size_name);

std::string Describe(const Rate& claim, const std::string& size_name);

}  // namespace ratecheck::internal
