// A claim in two variables is a sweep of the first for each value of the second.
#include <algorithm>

#include "claim_plan.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMostRows = 100;

void CheckIsAboutAGrid(const ClaimSpec& claim, const EffectiveClaim& effective) {
  const std::vector<std::string> keys = {"rate", "of", "floor", "tolerance", "tolerance_reason"};
  for (const PredictionSpec& prediction : effective.layer.predictions) {
    if (!prediction.entries.Has("of")) {
      Reject(
          prediction.where,
          R"(in two variables a prediction is a formula, as in rate = "Theta", of = "{}^-1 + {}^-1")",
          claim.sweep, claim.second_sweep);
    }
    for (const auto& [key, entry] : prediction.entries.items()) {
      if (std::ranges::count(keys, key) == 0)
        Reject(entry.where, "{} does not go with two swept names; remove it", key);
    }
  }
  for (const auto& [name, entry] : claim.ceilings.items()) {
    if (name != "diverged") Reject(entry.where, "in two variables only diverged has a ceiling");
  }
  for (const Sizes* sizes : {&effective.sizes, &effective.rows}) {
    if (sizes->values.size() < kFewestSizes || sizes->values.size() > kMostRows)
      Reject(sizes->where, "give each swept name from {} to {} sizes", kFewestSizes, kMostRows);
  }
}

}  // namespace

Evidence MakeGridEvidence(const ClaimSpec& claim, const EffectiveClaim& effective,
                          ClaimResult& described) {
  CheckIsAboutAGrid(claim, effective);
  Evidence grid;
  for (const EffectiveClaim& row : RowsOf(claim, effective)) {
    const Evidence along = MakeEvidence(claim, row, described);
    if (grid.rows.empty()) {
      grid = along;
    } else {
      for (std::size_t c = 0; c < grid.checks.size(); ++c)
        grid.checks[c].of.push_back(along.checks[c].of[0]);
    }
    grid.rows[row.rows.values[0]] = along.sweep;
  }
  grid.row_name = claim.second_sweep;
  if (!claim.search && grid.sweep.setups == grid.rows.rbegin()->second.setups) {
    Reject(claim.where, "in {0}, sweeping {1} changes no parameter; use {1} in one",
           claim.record.id, grid.row_name);
  }
  std::erase_if(described.setting, [&](const Setting& s) { return s.name == grid.row_name; });
  return grid;
}

}  // namespace ratecheck::rates
