#include "claim_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "search_plan.h"

namespace ratecheck::rates {
namespace {

void CheckOtherIsSolvable(const ClaimSpec& claim, const Sweep& sweep) {
  if (!claim.other || !claim.other->solved) return;
  const std::string objection = SolverObjection(Sweep{sweep.size_name, sweep.other_setups});
  if (!objection.empty())
    Reject(claim.where, "the second curve of {} cannot be solved: {}", claim.record.id, objection);
}

// A claim that something levels off would hold for no reason.
void CheckSweptKeyMatters(const ClaimSpec& claim, const Sweep& sweep) {
  const Key* key = claim.VariedKey(claim.sweep);
  if (key == nullptr || key->format < kFormat3 || sweep.setups.size() < 2) return;
  Setup first = sweep.setups.begin()->second;
  const Setup& last = sweep.setups.rbegin()->second;
  first.parameters.at(key->name) = last.parameters.at(key->name);
  if (first != last || last.UnmetNeed(*key).empty() || !claim.record.control_of.empty()) return;
  Reject(claim.where, "in {}, sweeping {} has no effect without {}; add that to the parameters",
         claim.record.id, claim.sweep, last.UnmetNeed(*key));
}

bool SizeChangesNothing(const Sweep& sweep) {
  const auto& [first, last] = std::pair(*sweep.setups.begin(), *sweep.setups.rbegin());
  if (!sweep.search) return first.second == last.second;
  const std::map<Place, Setup>& tried = sweep.search->setups.at(first.first);
  if (tried.empty()) return false;
  const std::optional<Trial> small = sweep.search->trial(first.first, tried.begin()->first);
  const std::optional<Trial> large = sweep.search->trial(last.first, tried.begin()->first);
  return small && large && small->setup == large->setup && small->constants == large->constants;
}

// A prediction is fixed before the search has found anything.
void CheckUsesNothingSearched(const ClaimSpec& claim, const EffectiveClaim& effective,
                              const PredictionSpec& prediction) {
  if (!claim.search) return;
  for (const auto& [key, formula] : prediction.entries.items()) {
    // A clock may hold logarithms of the key. Over a short range those act as powers below a root.
    constexpr double kLikeALogarithm = 0.45;
    std::string searched =
        SearchedKeyIn(formula, key.ends_with("clock") ? kLikeALogarithm : 0, claim, effective);
    for (const std::string& result : claim.search->Results()) {
      if (key != "tolerance_reason" && formula.text.find(result) != kNone) searched = result;
    }
    if (searched.empty()) continue;
    Reject(formula.where,
           "{} is searched, so a prediction cannot use it; predict an observed formula, as with "
           "observe.ratio = \"{} / ({})\"",
           searched, prediction.quantity, formula.text);
  }
}

void CheckSweep(const ClaimSpec& claim, const Evidence& evidence, const std::string& where) {
  const std::size_t count = evidence.sweep.setups.size();
  const bool needs_curve = std::ranges::any_of(
      evidence.checks, [](const Check& check) { return check.As<Value>() == nullptr; });
  if (needs_curve && count < kFewestSizes) {
    Reject(where, "{} needs a list of at least {} values of {}, and this has {}", claim.record.id,
           kFewestSizes, claim.sweep, count);
  }
  if (count > 1 && SizeChangesNothing(evidence.sweep)) {
    Reject(claim.where,
           "in {}, sweeping {} changes no parameter; sweep one of {}, or use {} in a formula",
           claim.record.id, claim.sweep, fmt::join(Names(claim.source->keys), ", "), claim.sweep);
  }
}

template <typename AtScope>
Column MakeColumn(const std::string& name, Scopes& scopes, AtScope value) {
  Column column{name};
  for (auto& sized : scopes) column.values.push_back(value(sized.second));
  return column;
}

// Nothing for an experiment, or where a parameter names another file.
std::vector<Setting> OriginOf(const Source& source, const Entries& values) {
  const std::optional<Setting> origin = source.Origin();
  if (!origin || (origin->is_path && values.Find(origin->name) != nullptr)) return {};
  return {*origin};
}

Setting SettingOf(const Source& source, const std::string& name, const Entry& entry) {
  const Key* key = entry.own ? nullptr : source.FindKey(name);
  Setting setting{name, entry.text};
  if (key != nullptr && key->domain.path) setting.is_path = true;
  return setting;
}

void DescribeOther(const OtherCurve& other, std::vector<Setting>& setting) {
  setting.push_back({"other.experiment", other.source->name});
  if (other.solved) setting.push_back({"other.method", "solve"});
  for (const auto& [name, entry] : other.parameters.items())
    setting.emplace_back(SettingOf(*other.source, name, entry)).name.insert(0, "other.");
}

// Entries as written, then the defaults; and a column for each that changes with the size.
void DescribeSetting(const ClaimSpec& claim, const EffectiveClaim& effective, Scopes& scopes,
                     ClaimResult& result) {
  result.setting = OriginOf(*claim.source, effective.layer.values);
  for (const auto& item : effective.layer.values.items()) {
    const std::string& name = item.first;
    result.setting.push_back(SettingOf(*claim.source, name, item.second));
    if (!std::holds_alternative<double>(scopes.begin()->second.Value(name))) continue;
    const Column column =
        MakeColumn(name, scopes, [&](Scope& scope) { return std::get<double>(scope.Value(name)); });
    if (std::ranges::min(column.values) != std::ranges::max(column.values))
      result.columns.push_back(column);
  }
  const Setup first = scopes.begin()->second.MakeSetup();
  for (const Key& key : claim.source->keys) {
    const bool stated = key.name == claim.sweep || effective.layer.values.Find(key.name) != nullptr;
    if (stated || key.format > kFormat1) continue;
    // Data may have overruled a default.
    const bool is_number = ParseNumber(key.default_value).has_value();
    result.setting.push_back(
        {key.name, is_number ? ToText(first.parameters.at(key.name)) : key.default_value});
  }
  if (claim.other) DescribeOther(*claim.other, result.setting);
  for (const auto& [name, entry] : claim.observed.items()) {
    if (std::ranges::count(effective.layer.predictions, name, &PredictionSpec::quantity) > 0)
      result.setting.push_back({name, entry.text});
  }
  if (claim.method == Method::kSolve) result.setting.push_back({kMethodSetting, "solve"});
  if (claim.search) DescribeSearch(*claim.search, result.setting);
  // They would show the middle of the searched range, or one row of the grid.
  if (claim.search || !claim.second_sweep.empty()) result.columns.clear();
  for (const PredictionSpec& prediction : effective.layer.predictions) {
    const Entry* clock = prediction.entries.Find("clock");
    if (clock == nullptr || std::ranges::count(result.columns, clock->text, &Column::name) > 0)
      continue;
    result.columns.push_back(
        MakeColumn(clock->text, scopes, [&](Scope& scope) { return scope.Number(*clock); }));
  }
}

void AddCeilings(const ClaimSpec& claim, Scope& scope, Evidence& evidence) {
  for (const auto& [quantity, entry] : claim.ceilings.items()) {
    const double most = scope.Number(entry);
    if (quantity != "diverged") {
      evidence.ceilings.push_back({quantity, most});
    } else if (most >= 0 && most < 1) {
      evidence.judge_options.allowed_divergence = most;
    } else {
      Reject(entry.where, "diverged is {}, but must be a share from 0 to below 1", most);
    }
  }
}

void RestOnSolver(const ClaimSpec& claim, Evidence& evidence) {
  for (const Sweep* sweep : evidence.Sweeps()) {
    if (const std::string objection = SolverObjection(*sweep); !objection.empty())
      Reject(claim.where, "{} cannot be solved: {}", claim.record.id, objection);
  }
  if (std::ranges::any_of(evidence.checks, &Check::about_single_runs))
    Reject(claim.where, "a solver gives only means; remove quantile and probability, or method");
  evidence.judge_options.may_round_off = false;
}

}  // namespace

void DescribeSearch(const SearchSpec& search, std::vector<Setting>& setting) {
  for (std::size_t k = 0; k < search.keys.size(); ++k) {
    const SearchedKey& key = search.keys[k];
    std::erase_if(setting, [&](const Setting& s) { return s.name == key.name; });
    std::string aim =
        fmt::format("with the {} {}", search.maximize ? "most" : "least", search.goal.text);
    if (search.until)
      aim = (k == 0 ? "that first meets " : "that best meets ") + search.until->text;
    setting.push_back(
        {search.Result(k), search.refines ? fmt::format("the {} {}, starting from {} to {}",
                                                        key.name, aim, key.from.text, key.to.text)
                                          : fmt::format("the {} from {} to {} {}", key.name,
                                                        key.from.text, key.to.text, aim)});
  }
}

void CheckAssumptions(const ClaimSpec& claim, const EffectiveClaim& unchanged) {
  if (claim.assumptions.empty()) return;
  for (const EffectiveClaim& row : RowsOf(claim, unchanged)) {
    for (auto& [size, scope] : MakeScopes(claim, row, {claim.source})) {
      const auto broken = std::ranges::find_if(
          claim.assumptions, [&at = scope](const Entry& a) { return at.Number(a) == 0; });
      if (broken == claim.assumptions.end()) continue;
      const Entry& assumption = *broken;
      Reject(assumption.where,
             "{} assumes {}, which these parameters break at {} = {:g}; change them, or select "
             "only other claims",
             claim.record.id, assumption.text, claim.sweep, size);
    }
  }
}

EffectiveClaim MergeAsParent(ClaimSpec claim, const EffectiveClaim& start, const Layer& changes,
                             const std::vector<Assignment>& applied) {
  claim.control_changes = {};
  return Merge(claim, start, changes, applied);
}

Evidence MakeEvidence(const ClaimSpec& claim, const EffectiveClaim& effective,
                      ClaimResult& described) {
  Scopes scopes = MakeScopes(claim, effective, {claim.source});
  Scopes other_scopes = claim.other ? MakeScopes(claim, effective, *claim.other) : Scopes();
  Evidence evidence{MakeSweep(claim, effective, {claim.source}, claim.other)};
  CheckOtherIsSolvable(claim, evidence.sweep);
  for (const PredictionSpec& prediction : effective.layer.predictions) {
    CheckUsesNothingSearched(claim, effective, prediction);
    const Check& check = evidence.checks.emplace_back(MakeCheck(prediction, scopes, other_scopes));
    if (!claim.source->is_recorded() && claim.second_sweep.empty())
      CheckSizesSuit(check, scopes, prediction.where);
    if (evidence.sweep.Inputs(check.quantity).empty()) {
      Reject(prediction.where, "{} uses no measured quantity, so it could never be wrong",
             check.quantity);
    }
    CheckSolverGives(evidence.sweep, check.quantity, prediction.where);
    if (!std::holds_alternative<Comparison>(check.prediction)) continue;
    if (claim.observed.Find(check.quantity) == nullptr &&
        evidence.sweep.SearchFor(check.quantity) == nullptr)
      claim.other->source->QuantityIndex(check.quantity, prediction.where);
    // The second curve is the first of its own sweep.
    evidence.other = MakeSweep(claim, effective, *claim.other, OtherCurve{claim.source});
  }
  CheckSweep(claim, evidence, effective.sizes.where);
  CheckSweptKeyMatters(claim, evidence.sweep);
  AddCeilings(claim, scopes.begin()->second, evidence);
  for (const Ceiling& ceiling : evidence.ceilings)
    CheckSolverGives(evidence.sweep, ceiling.quantity, claim.where);
  for (const Check& check : evidence.checks) evidence.sweep.wanted.push_back(check.quantity);
  evidence.other.wanted = evidence.sweep.wanted;
  for (const Ceiling& ceiling : evidence.ceilings)
    evidence.sweep.wanted.push_back(ceiling.quantity);
  DescribeSetting(claim, effective, scopes, described);
  return evidence;
}

void PlanClaim(const ClaimSpec& claim, const BudgetSpec& budget,
               const std::vector<Assignment>& applied, Plan& plan) {
  const EffectiveClaim start{claim.base, budget.sizes, claim.method, budget.rows};
  EffectiveClaim effective = Merge(claim, start, budget.changes, applied);
  ClaimTables tables;
  if (claim.source->is_recorded()) {
    tables = ReadClaimTables(claim, effective);
    effective.sizes = tables.sizes;
  }
  EffectiveClaim parent = MergeAsParent(claim, start, budget.changes, applied);
  parent.sizes = effective.sizes;
  CheckAssumptions(claim, parent);
  plan.simulated = claim.second_sweep.empty() ? MakeEvidence(claim, effective, plan.result)
                                              : MakeGridEvidence(claim, effective, plan.result);
  if (claim.method == Method::kSolve) RestOnSolver(claim, plan.simulated);
  plan.simulated.sweep.recorded = std::move(tables.own);
  plan.simulated.other.recorded = std::move(tables.other);
  // They would follow the sizes of all the curves, and not of the one that is shown.
  if (claim.source->is_recorded()) plan.result.columns.clear();
  plan.simulated.judge_options.looks = budget.looks;
  plan.result.looks_planned = budget.looks;
  if (claim.solver) PlanSolver(claim, effective, applied, plan);
}

}  // namespace ratecheck::rates
