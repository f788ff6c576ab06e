// Turns the formulas of a prediction into a claim that verify can judge.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "claims/claim_spec.h"
#include "claims/scope.h"
#include "ratecheck/verify/claim.h"

namespace ratecheck::rates {

struct Check {
  std::string quantity;
  Claim claim;
  std::string tolerance_reason;
};

// Every key that some kind of prediction takes.
const std::vector<std::string>& PredictionKeys();

// Changes single keys of the prediction for the same quantity. A change that names another kind of
// prediction replaces it whole.
void ApplyChanges(const std::vector<PredictionSpec>& changes,
                  std::vector<PredictionSpec>& predictions);

// `scopes` has the names at each size. Throws InputError.
Check MakeCheck(const PredictionSpec& prediction, std::map<double, Scope>& scopes);

}  // namespace ratecheck::rates
