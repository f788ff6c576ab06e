#include "claims/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace ratecheck::rates {
namespace {

// What --set can change. A control keeps what it changed itself, or it would stop being wrong.
std::set<std::string> SettableKeys(const ClaimSpec& claim, const std::string& budget) {
  std::set<std::string> keys = {claim.sweep};
  for (const Key& key : claim.experiment->keys) keys.insert(key.name);
  for (const auto& item : claim.base.values.items()) keys.insert(item.first);
  if (const auto own = claim.budgets.find(budget); own != claim.budgets.end()) {
    for (const auto& item : own->second.changes.values.items()) keys.insert(item.first);
  }
  for (const auto& item : claim.control_changes.values.items()) keys.erase(item.first);
  return keys;
}

void CheckAssignmentsApply(const std::vector<Selected>& claims, const PlanOptions& options) {
  std::set<std::string> keys;
  for (const Selected& claim : claims) keys.merge(SettableKeys(claim.spec, options.budget));
  for (const Assignment& assignment : options.assignments) {
    if (keys.contains(assignment.key)) continue;
    const std::string where = "--set " + assignment.text;
    for (const Selected& claim : claims) {
      if (claim.spec.control_changes.values.Find(assignment.key) == nullptr) continue;
      Reject(where, "the control {} fixes {}; select its claim too", claim.spec.id, assignment.key);
    }
    Reject(where, "{}", Unknown("key", assignment.key, {keys.begin(), keys.end()}));
  }
}

std::string Command(const ClaimSpec& claim, const PlanOptions& options,
                    const std::vector<Assignment>& applied) {
  std::string command = "ratecheck verify ";
  if (!claim.file.empty()) command += ShellQuote(claim.file) + " --only=";
  command +=
      fmt::format("{} --budget {} --seed {}", ShellQuote(claim.id), options.budget, options.seed);
  if (options.replicates) command += fmt::format(" --replicates {}", *options.replicates);
  for (const Assignment& assignment : applied) command += " --set " + ShellQuote(assignment.text);
  return command;
}

Sizes SizesFrom(const Assignment& assignment) {
  Sizes sizes{.where = "--set " + assignment.text};
  for (const std::string& value : assignment.values) {
    const std::optional<double> size = ParseNumber(value);
    if (!size)
      Reject(sizes.where, "{} is swept, so give its values as a list of numbers", assignment.key);
    sizes.values.push_back(*size);
  }
  return sizes;
}

// The claim as it stands after its budget, --set and its control have had their say.
struct Merged {
  Layer layer;
  Sizes sizes;
};

Merged Merge(const ClaimSpec& claim, const BudgetSpec& budget,
             const std::vector<Assignment>& applied) {
  Merged merged{claim.base, budget.sizes};
  merged.layer.values.Override(budget.changes.values);
  ApplyChanges(budget.changes.predictions, merged.layer.predictions);
  for (const Assignment& assignment : applied) {
    const std::string where = "--set " + assignment.text;
    if (assignment.key == claim.sweep) {
      merged.sizes = SizesFrom(assignment);
    } else if (assignment.values.size() > 1) {
      Reject(where, "{} sweeps only {}, so {} takes one value; write decimals with a point",
             claim.id, claim.sweep, assignment.key);
    } else {
      merged.layer.values.Set(assignment.key, {assignment.values[0], where});
    }
  }
  merged.layer.values.Override(claim.control_changes.values);
  ApplyChanges(claim.control_changes.predictions, merged.layer.predictions);
  return merged;
}

Scopes MakeScopes(const ClaimSpec& claim, const Merged& merged, const OtherCurve& changes) {
  const Key* key = claim.experiment->FindKey(claim.sweep);
  const bool round = merged.sizes.spaced && key != nullptr && key->domain.whole;
  const std::string& where = merged.sizes.where;
  Scopes scopes;
  for (const double value : merged.sizes.values) {
    const double size = round ? std::round(value) : value;
    Entries entries = merged.layer.values;
    entries.Override(changes.parameters);
    entries.Set(claim.sweep, {fmt::to_string(size), where});
    const auto [scope, is_new] = scopes.emplace(size, Scope(*changes.experiment, entries));
    scope->second.Value(claim.sweep);
    if (size <= 0) Reject(where, "{} is {}, but a size must be positive", claim.sweep, size);
    if (!is_new) Reject(where, "{} = {} comes twice; give each size once", claim.sweep, size);
  }
  return scopes;
}

void CheckAssumptions(const ClaimSpec& claim, Scopes& scopes) {
  for (const Entry& assumption : claim.assumptions) {
    for (auto& sized : scopes) {
      if (sized.second.Number(assumption) != 0) continue;
      Reject(
          assumption.where,
          "{} assumes {}, which these parameters break; change them, or select only other claims",
          claim.id, assumption.text);
    }
  }
}

void CheckSweep(const ClaimSpec& claim, const Plan& plan, const std::string& where) {
  const std::size_t count = plan.setups.size();
  const bool needs_curve = std::ranges::any_of(
      plan.checks, [](const Check& check) { return check.As<Value>() == nullptr; });
  if (needs_curve && count < kFewestSizes) {
    Reject(where, "{} needs a list of at least {} values of {}, and this has {}", claim.id,
           kFewestSizes, claim.sweep, count);
  }
  if (count > 1 && plan.setups.begin()->second == plan.setups.rbegin()->second) {
    Reject(claim.where,
           "in {}, sweeping {} changes no parameter; sweep one of {}, or use {} in a formula",
           claim.id, claim.sweep, fmt::join(Names(claim.experiment->keys), ", "), claim.sweep);
  }
}

template <typename AtScope>
Column MakeColumn(const std::string& name, Scopes& scopes, AtScope value) {
  Column column{name};
  for (auto& sized : scopes) column.values.push_back(value(sized.second));
  return column;
}

// Entries as written, then the defaults; and a column for each that changes with the size.
void DescribeSetting(const ClaimSpec& claim, const Merged& merged, Scopes& scopes,
                     ClaimResult& result) {
  for (const auto& item : merged.layer.values.items()) {
    const std::string& name = item.first;
    result.setting.push_back({name, item.second.text});
    if (!std::holds_alternative<double>(scopes.begin()->second.Value(name))) continue;
    const Column column =
        MakeColumn(name, scopes, [&](Scope& scope) { return std::get<double>(scope.Value(name)); });
    if (std::ranges::min(column.values) != std::ranges::max(column.values))
      result.columns.push_back(column);
  }
  for (const Key& key : claim.experiment->keys) {
    const bool stated = key.name == claim.sweep || merged.layer.values.Find(key.name) != nullptr;
    if (!stated) result.setting.push_back({key.name, key.fallback});
  }
  if (claim.other) {
    result.setting.push_back({"other.experiment", claim.other->experiment->name});
    for (const auto& [name, entry] : claim.other->parameters.items())
      result.setting.push_back({"other." + name, entry.text});
  }
  for (const PredictionSpec& prediction : merged.layer.predictions) {
    const Entry* clock = prediction.entries.Find("clock");
    if (clock == nullptr) continue;
    result.columns.push_back(
        MakeColumn(clock->text, scopes, [&](Scope& scope) { return scope.Number(*clock); }));
  }
}

void AddCeilings(const ClaimSpec& claim, Scope& scope, Plan& plan) {
  for (const auto& [quantity, entry] : claim.ceilings.items()) {
    const double most = scope.Number(entry);
    if (quantity != "diverged") {
      plan.ceilings.push_back({quantity, most});
    } else if (most >= 0 && most < 1) {
      plan.judge_options.allowed_divergence = most;
    } else {
      Reject(entry.where, "diverged is {}, but must be a share from 0 to below 1", most);
    }
  }
}

Plan MakePlan(const ClaimSpec& claim, const PlanOptions& options) {
  const std::set<std::string> settable = SettableKeys(claim, options.budget);
  std::vector<Assignment> applied = options.assignments;
  std::erase_if(applied, [&](const Assignment& a) { return !settable.contains(a.key); });
  Plan plan{.result = {.id = claim.id,
                       .control_of = claim.control_of,
                       .paper = claim.paper,
                       .source = claim.source,
                       .statement = claim.statement,
                       .remark = claim.remark,
                       .expected = claim.expected,
                       .experiment = claim.experiment->name,
                       .command = Command(claim, options, applied)},
            .size_name = claim.sweep};
  const auto budget = claim.budgets.find(options.budget);
  if (budget == claim.budgets.end()) {
    const auto cheapest =
        std::ranges::find_if(kBudgets, [&](const auto& b) { return claim.budgets.contains(b); });
    plan.result.not_run_reason =
        fmt::format("it has no {} budget; use --budget {}", options.budget, *cheapest);
    return plan;
  }

  const Merged merged = Merge(claim, budget->second, applied);
  Scopes scopes = MakeScopes(claim, merged, {claim.experiment});
  Scopes other_scopes = claim.other ? MakeScopes(claim, merged, *claim.other) : Scopes();
  for (auto& [size, scope] : scopes) plan.setups[size] = scope.MakeSetup();
  for (auto& [size, scope] : other_scopes) plan.other_setups[size] = scope.MakeSetup();
  CheckAssumptions(claim, scopes);
  for (const PredictionSpec& prediction : merged.layer.predictions) {
    plan.checks.push_back(MakeCheck(prediction, scopes, other_scopes));
    if (claim.other) claim.other->experiment->QuantityIndex(prediction.quantity, prediction.where);
  }
  CheckSweep(claim, plan, merged.sizes.where);
  AddCeilings(claim, scopes.begin()->second, plan);
  DescribeSetting(claim, merged, scopes, plan.result);
  plan.replicates = options.replicates.value_or(budget->second.replicates);
  plan.judge_options.looks = budget->second.looks;
  plan.result.looks_planned = budget->second.looks;
  return plan;
}

}  // namespace

std::vector<Plan> MakePlans(const std::vector<Selected>& claims, const PlanOptions& options) {
  if (std::ranges::count(kBudgets, options.budget) == 0) {
    Reject("", "{}", Unknown("budget", options.budget, kBudgets));
  }
  CheckAssignmentsApply(claims, options);
  std::vector<Plan> plans;
  plans.reserve(claims.size());
  for (const Selected& claim : claims) plans.push_back(MakePlan(claim.spec, options));
  return plans;
}

}  // namespace ratecheck::rates
