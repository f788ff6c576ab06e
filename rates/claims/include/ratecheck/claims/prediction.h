// What claim files do with predictions beyond reading them. Everything here throws InputError.
#pragma once

#include <string>
#include <vector>

#include "ratecheck/claims/scope.h"
#include "ratecheck/predictions/check.h"

namespace ratecheck::rates {

// Changes single keys of the prediction for the same quantity. A change that names another kind of
// prediction replaces it whole.
void ApplyChanges(const std::vector<PredictionSpec>& changes,
                  std::vector<PredictionSpec>& predictions);

// In an exponent, for a curve without noise over many decades.
inline constexpr double kSolverTolerance = 0.005;

// The same prediction for a solver: about the mean, and if it is exact, with the logarithm's power
// fitted in place of any clock.
PredictionSpec ForSolver(const PredictionSpec& prediction, bool exact);

// `other_scopes` is empty unless the claim has a second curve.
Check MakeCheck(const PredictionSpec& prediction, Scopes& scopes, Scopes& other_scopes);

// Throws if even a flawless curve on these sizes would support no fit.
void CheckSizesSuit(const Check& check, const Scopes& scopes, const std::string& where);

}  // namespace ratecheck::rates
