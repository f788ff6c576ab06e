// What the plans of a claim's simulation and of its solver share. All of it throws InputError.
#pragma once

#include <vector>

#include "ratecheck/claims/plan.h"

namespace ratecheck::rates {

// As Merge, but without a control's own changes. Those may break the claim's assumptions, which is
// often what makes the control false.
EffectiveClaim MergeAsParent(ClaimSpec claim, const EffectiveClaim& start, const Layer& changes,
                             const std::vector<Assignment>& applied);
void CheckAssumptions(const ClaimSpec& claim, const EffectiveClaim& unchanged);

// `described` receives the setting.
Evidence MakeEvidence(const ClaimSpec& claim, const EffectiveClaim& effective,
                      ClaimResult& described);

// The same for a claim in two variables.
Evidence MakeGridEvidence(const ClaimSpec& claim, const EffectiveClaim& effective,
                          ClaimResult& described);
void CheckIsSolvable(const ClaimSpec& claim, const Sweep& sweep);

// The entries as written, and then every other key. `first` is the setup at the first size.
std::vector<Setting> SettingOf(const ClaimSpec& spec, const Entries& values,
                               const Setup* first = nullptr);
// That, and a column for each entry that changes with the size.
void DescribeClaim(const ClaimSpec& claim, const EffectiveClaim& effective, Scopes& scopes,
                   ClaimResult& result);

// For a plan that has its simulation.
void PlanSolver(const ClaimSpec& claim, const EffectiveClaim& simulated,
                std::vector<Assignment> applied, Plan& plan);

}  // namespace ratecheck::rates
