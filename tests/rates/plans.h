#pragma once

#include <string>
#include <utility>
#include <vector>

#include "claims/plan.h"

namespace ratecheck::test {

inline rates::Plans AllPlansOf(const std::string& file,
                               const std::vector<std::string>& assignments = {}) {
  std::vector<rates::Selected> claims;
  for (rates::ClaimSpec& spec : rates::ParseClaimFile(file, "my.toml").claims)
    claims.push_back({std::move(spec)});
  return rates::MakePlans(claims, {.assignments = rates::ParseAssignments(assignments)});
}

inline std::vector<rates::Plan> PlansOf(const std::string& file,
                                        const std::vector<std::string>& assignments = {}) {
  return AllPlansOf(file, assignments).claims;
}

inline rates::Setup SetupOf(const std::string& experiment,
                            const std::vector<std::string>& assignments = {},
                            rates::Method method = rates::Method::kSimulate) {
  rates::Entries entries;
  for (const rates::Assignment& assignment : rates::ParseAssignments(assignments))
    entries.Set(assignment.key, {assignment.WholeValue()});
  return rates::Scope(rates::FindExperiment(experiment, ""), entries, method).MakeSetup();
}

}  // namespace ratecheck::test
