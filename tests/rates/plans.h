#pragma once

#include <string>
#include <utility>
#include <vector>

#include "claims/plan.h"

namespace ratecheck::test {

inline std::vector<rates::Plan> PlansOf(const std::string& file,
                                        const std::vector<std::string>& assignments = {}) {
  std::vector<rates::Selected> claims;
  for (rates::ClaimSpec& spec : rates::ParseClaimFile(file, "my.toml"))
    claims.push_back({std::move(spec)});
  return rates::MakePlans(claims, {.assignments = rates::ParseAssignments(assignments)});
}

}  // namespace ratecheck::test
