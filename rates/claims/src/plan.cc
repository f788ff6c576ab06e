#include "ratecheck/claims/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

// What --set can change. A control keeps what it changed itself, or it would stop being wrong.
std::set<std::string> SettableKeys(const ClaimSpec& claim, const std::string& budget) {
  std::set<std::string> keys = {claim.sweep};
  for (const Key& key : claim.source->keys) keys.insert(key.name);
  for (const auto& item : claim.base.values.items()) keys.insert(item.first);
  if (const auto own = claim.budgets.find(budget); own != claim.budgets.end()) {
    for (const auto& item : own->second.changes.values.items()) keys.insert(item.first);
  }
  for (const auto& item : claim.control_changes.values.items()) keys.erase(item.first);
  if (!claim.second_sweep.empty()) keys.insert(claim.second_sweep);
  if (claim.search) {
    for (const SearchedKey& key : claim.search->keys) keys.erase(key.name);
  }
  if (claim.source->is_recorded()) keys.erase(claim.sweep);
  if (const auto& figure = claim.figure) {
    for (const auto& axis : {figure->rows, figure->columns}) {
      if (axis) keys.erase(axis->name);
    }
    for (const CurveSpec& curve : figure->curves) {
      for (const SearchedKey& key : curve.search.value_or(SearchSpec()).keys) keys.erase(key.name);
    }
  }
  return keys;
}

void CheckAssignmentsApply(const std::vector<Selected>& claims, const PlanOptions& options) {
  std::set<std::string> keys;
  for (const Selected& claim : claims) keys.merge(SettableKeys(claim.spec, options.budget));
  for (const Assignment& assignment : options.assignments) {
    if (keys.contains(assignment.key)) continue;
    const std::string where = "--set " + assignment.text;
    for (const Selected& claim : claims) {
      const std::optional<SearchSpec>& search = claim.spec.search;
      if (search && Contains(search->keys, assignment.key, &SearchedKey::name))
        Reject(where, "{} searches over {}, which so cannot be set", claim.spec.record.id,
               assignment.key);
      if (claim.spec.control_changes.values.Find(assignment.key) == nullptr) continue;
      Reject(where, "the control {} fixes {}; select its claim too", claim.spec.record.id,
             assignment.key);
    }
    Reject(where, "{}", Unknown("key", assignment.key, {keys.begin(), keys.end()}));
  }
}

std::string Command(const ClaimSpec& claim, const PlanOptions& options,
                    const std::vector<Assignment>& applied) {
  std::string command = "ratecheck verify ";
  if (!claim.file.empty()) command += ShellQuote(claim.file) + " --only=";
  command += fmt::format("{} --budget {} --seed {}", ShellQuote(claim.record.id), options.budget,
                         options.seed);
  if (options.replicates) command += fmt::format(" --replicates {}", *options.replicates);
  for (const Assignment& assignment : applied) command += " --set " + ShellQuote(assignment.text);
  return command;
}

class Planner {
 public:
  explicit Planner(const PlanOptions& options) : options_(options) {}

  void Add(const Selected& claim) {
    const ClaimSpec& spec = claim.spec;
    const std::set<std::string> settable = SettableKeys(spec, options_.budget);
    std::vector<Assignment> applied = options_.assignments;
    std::erase_if(applied, [&](const Assignment& a) { return !settable.contains(a.key); });
    const std::string command = Command(spec, options_, applied);
    if (spec.figure) {
      const FigurePlan begun{{spec.record.id, spec.record.paper, spec.record.source,
                              spec.figure->title, spec.record.statement, command}};
      plans_.figures.push_back(Complete(claim, applied, begun, PlanFigure));
    } else {
      Plan begun{spec.record};
      begun.result.experiment = spec.source->name;
      begun.result.command = command;
      plans_.claims.push_back(Complete(claim, applied, begun, PlanClaim));
    }
  }

  // A value that suits no claim at all is a mistake.
  Plans Finish() && {
    for (const auto& [key, message] : misfits_) {
      if (!suited_.contains(key)) throw InputError(message);
    }
    return std::move(plans_);
  }

 private:
  template <typename AnyPlan, typename Fill>
  AnyPlan Complete(const Selected& claim, const std::vector<Assignment>& applied, AnyPlan begun,
                   Fill fill) {
    const ClaimSpec& spec = claim.spec;
    const auto budget = spec.budgets.find(options_.budget);
    if (budget == spec.budgets.end()) {
      const auto cheapest =
          std::ranges::find_if(kBudgets, [&](const auto& b) { return spec.budgets.contains(b); });
      begun.result.not_run_reason =
          fmt::format("it has no {} budget; choose the budget {}", options_.budget, *cheapest);
      return begun;
    }
    try {
      AnyPlan plan = begun;
      plan.replicates = options_.replicates.value_or(budget->second.replicates);
      fill(spec, budget->second, applied, plan);
      for (const Assignment& assignment : applied) suited_.insert(assignment.key);
      return plan;
    } catch (const MissingData& missing) {
      for (const Assignment& assignment : applied) suited_.insert(assignment.key);
      begun.result.not_run_reason = missing.what();
    } catch (const BadData&) {
      throw;
    } catch (const InputError& error) {
      // A glob takes in claims that sweep other keys or assume other things, and more of them with
      // every release, so those that --set does not suit only stand aside.
      if (applied.empty() || claim.by_exact_id || !spec.file.empty()) throw;
      for (const Assignment& assignment : applied)
        misfits_.emplace_back(assignment.key, error.what());
      begun.result.not_run_reason = error.what();
    }
    return begun;
  }

  const PlanOptions& options_;
  Plans plans_;
  std::set<std::string> suited_;
  std::vector<std::pair<std::string, std::string>> misfits_;  // A key, and the message.
};

}  // namespace

Plans MakePlans(const std::vector<Selected>& claims, const PlanOptions& options) {
  if (!Contains(kBudgets, options.budget)) {
    Reject("", "{}", Unknown("budget", options.budget, kBudgets));
  }
  CheckAssignmentsApply(claims, options);
  Planner planner(options);
  for (const Selected& claim : claims) planner.Add(claim);
  return std::move(planner).Finish();
}

}  // namespace ratecheck::rates
