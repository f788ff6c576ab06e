// Evaluates the selected claims for one budget, so that all bad input shows before any simulation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "claims/catalog.h"
#include "claims/prediction.h"
#include "input.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::rates {

struct PlanOptions {
  std::string budget = "quick";
  std::vector<Assignment> assignments = {};    // From --set.
  std::optional<std::size_t> replicates = {};  // In place of the budget's.
  std::uint64_t seed = 1;
};

// A verdict counts only while the mean of `quantity` stays at or below `most` at every size.
struct Ceiling {
  std::string quantity;
  double most;
};

struct Plan {
  ClaimResult result = {};  // All that is known before measuring.
  std::string size_name = {};
  std::map<double, Setup> setups = {};        // By size. Empty if the claim lacks this budget.
  std::map<double, Setup> other_setups = {};  // For the second curve of a comparison.
  std::size_t replicates = 0;                 // At the first look.
  JudgeOptions judge_options = {};
  std::vector<Check> checks = {};
  std::vector<Ceiling> ceilings = {};
};

// Throws InputError.
std::vector<Plan> MakePlans(const std::vector<Selected>& claims, const PlanOptions& options);

}  // namespace ratecheck::rates
