#include <fmt/format.h>

#include <algorithm>

#include "claims/catalog.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "ratecheck/reports/summary.h"

namespace ratecheck::rates {
namespace {

using reports::AlignColumns;

std::vector<std::string> BudgetsOf(const ClaimSpec& claim) {
  std::vector<std::string> budgets = kBudgets;
  std::erase_if(budgets, [&](const std::string& name) { return !claim.budgets.contains(name); });
  return budgets;
}

Json ClaimJson(const ClaimSpec& claim) {
  Entries values = claim.base.values;
  values.Override(claim.control_changes.values);
  Json parameters = Json::object();
  for (const auto& [name, entry] : values.items()) parameters[name] = entry.text;
  return {{"id", claim.id},
          {"source", claim.source},
          {"expected", ToString(claim.expected)},
          {"control_of", claim.control_of},
          {"statement", claim.statement},
          {"experiment", claim.experiment->name},
          {"sweep", claim.sweep},
          {"parameters", parameters},
          {"budgets", BudgetsOf(claim)},
          {"runs", claim.experiment->command}};
}

Json ExperimentJson(const Experiment& experiment) {
  Json keys = Json::array();
  for (const Key& key : experiment.keys) {
    keys.push_back({{"name", key.name},
                    {"default", key.fallback},
                    {"values", key.domain.Describe()},
                    {"meaning", key.meaning}});
  }
  return {{"name", experiment.name},
          {"summary", experiment.summary},
          {"keys", keys},
          {"quantities", Names(experiment.quantities)},
          {"derived", Names(experiment.derived)},
          {"methods", experiment.solver != nullptr ? Json::array({"simulate", "solve"})
                                                   : Json::array({"simulate"})}};
}

std::string ClaimText(const ClaimSpec& claim) {
  if (!claim.control_of.empty()) return AlignColumns({{fmt::format("  control {}", claim.id)}});
  std::vector<std::string> values;
  for (const auto& [name, entry] : claim.base.values.items())
    values.push_back(fmt::format("{} = {}", name, entry.text));
  const std::string kind =
      claim.figure ? "figure" : fmt::format("expected: {}", ToString(claim.expected));
  return '\n' + AlignColumns({{fmt::format("{} ({}) {}", claim.id, kind, claim.source)},
                              {fmt::format("  {} over {}; budgets {}",
                                           claim.experiment->command.empty()
                                               ? claim.experiment->name
                                               : "RUNS " + claim.experiment->command,
                                           claim.sweep, fmt::join(BudgetsOf(claim), ", "))},
                              {fmt::format("  {}", fmt::join(values, "; "))}});
}

std::string ExperimentText(const Experiment& experiment) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(experiment.keys.size());
  for (const Key& key : experiment.keys) {
    rows.push_back({"", fmt::format("{}={}", key.name, key.fallback),
                    fmt::format("{} ({})", key.meaning, key.domain.Describe())});
  }
  for (const Quantity& quantity : experiment.quantities)
    rows.push_back({"", "measures " + quantity.name, quantity.meaning});
  for (const Derived& derived : experiment.derived)
    rows.push_back({"", "derives " + derived.name, derived.meaning});
  return fmt::format("\n{}: {}\n{}", experiment.name, experiment.summary, AlignColumns(rows));
}

}  // namespace

Reply List(const std::vector<std::string>& claims, const CommonOptions& common) {
  std::vector<std::string> patterns = claims;
  std::erase_if(patterns, [](const std::string& name) {
    return std::ranges::count(Experiments(), name, &Experiment::name) > 0;
  });
  const bool experiments_only = patterns.empty() && !claims.empty();
  const std::vector<Selected> selected =
      experiments_only ? std::vector<Selected>() : SelectClaims(patterns).claims;
  Json json = {
      {"claims", Json::array()}, {"figures", Json::array()}, {"experiments", Json::array()}};
  std::string text = experiments_only ? "" : "CLAIMS\n";
  for (const Selected& claim : selected) {
    if (claim.spec.figure) {
      json["figures"].push_back({{"id", claim.spec.id},
                                 {"source", claim.spec.source},
                                 {"title", claim.spec.figure->title},
                                 {"budgets", BudgetsOf(claim.spec)}});
    } else {
      json["claims"].push_back(ClaimJson(claim.spec));
    }
    text += ClaimText(claim.spec);
  }

  for (const Experiment& experiment : Experiments()) {
    const auto uses = [&](const Selected& claim) { return claim.spec.experiment == &experiment; };
    const bool named = claims.empty() || std::ranges::count(claims, experiment.name) > 0;
    if (!named && std::ranges::none_of(selected, uses)) continue;
    if (json["experiments"].empty()) text += "\nEXPERIMENTS, with their defaults\n";
    json["experiments"].push_back(ExperimentJson(experiment));
    text += ExperimentText(experiment);
  }
  return {common.json ? Dump(json) : text};
}

}  // namespace ratecheck::rates
