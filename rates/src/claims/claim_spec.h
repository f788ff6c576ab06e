// A claim as its file states it, before any formula is evaluated. docs/claim-files.md has the
// format.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/scope.h"
#include "experiments/experiment.h"
#include "ratecheck/verify/judgement.h"

namespace ratecheck::rates {

inline constexpr int kClaimFormatVersion = 1;
// From the cheapest to the dearest.
inline const std::vector<std::string> kBudgets = {"quick", "standard", "deep"};
// More would not fit in memory after two further looks.
inline constexpr std::size_t kMostReplicates = 1'000'000;

struct PredictionSpec {
  std::string quantity = {};
  std::string where = {};
  Entries entries = {};
};

// What a claim states, and what a budget or a control may change about it.
struct Layer {
  Entries values = {};  // Parameters and definitions.
  std::vector<PredictionSpec> predictions = {};
};

struct Sizes {
  std::vector<double> values = {};
  bool spaced = false;  // Computed from a range, so to be rounded where the key is whole.
  std::string where = {};
};

struct BudgetSpec {
  Sizes sizes = {};
  std::size_t replicates = 0;
  int looks = 1;
  Layer changes = {};
};

// The second curve of a comparison: the claim's own setting, but for these changes.
struct OtherCurve {
  const Experiment* experiment = nullptr;
  Entries parameters = {};
};

struct ClaimSpec {
  std::string id = {};
  std::string where = {};
  std::string file = {};        // Empty if the claim is built in.
  std::string control_of = {};  // Empty unless this is a control.
  std::string paper = {};
  std::string source = {};
  std::string statement = {};
  std::string remark = {};
  Verdict expected = Verdict::kHolds;
  const Experiment* experiment = nullptr;
  std::string sweep = {};
  std::vector<Entry> assumptions = {};
  Entries ceilings = {};
  std::optional<OtherCurve> other = {};
  // Applied in this order, with --set before the last.
  Layer base = {};
  std::map<std::string, BudgetSpec> budgets = {};
  Layer control_changes = {};
};

// Each claim, followed by its controls. Throws InputError with the line at fault; `name` stands for
// the file in such messages.
std::vector<ClaimSpec> ParseClaimFile(std::string_view text, const std::string& name);

}  // namespace ratecheck::rates
