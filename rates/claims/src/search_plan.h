// From a search's formulas to the settings that it starts from. All of it throws InputError.
#pragma once

#include "ratecheck/claims/sweep.h"

namespace ratecheck::rates {

// The names at one size, and with a search in the middle of its grid.
Scope MiddleScope(const ClaimSpec& claim, const EffectiveClaim& effective, const OtherCurve& curve,
                  double size);

// `formulas` are the observed ones of the sweep, whose constants each trial gets for itself.
Search MakeSearch(const ClaimSpec& claim, const EffectiveClaim& effective, const OtherCurve& curve,
                  const std::vector<Observed>& formulas, Scopes& middles);

// One that the formula's value changes with by more than that power, also through a definition, or
// nothing.
std::string SearchedKeyIn(const Entry& formula, double most_power, const ClaimSpec& claim,
                          const EffectiveClaim& effective);

}  // namespace ratecheck::rates
