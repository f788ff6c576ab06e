#include <fmt/format.h>

#include <algorithm>

#include "command_line.h"
#include "json_output.h"
#include "ratecheck/claims/catalog.h"
#include "ratecheck/experiments/experiment.h"
#include "ratecheck/reports/summary.h"

namespace ratecheck::rates {
namespace {

using reports::AlignColumns;

std::vector<std::string> BudgetsOf(const ClaimSpec& claim) {
  std::vector<std::string> budgets = kBudgets;
  std::erase_if(budgets, [&](const std::string& name) { return !claim.budgets.contains(name); });
  return budgets;
}

// Empty unless the claim runs a program.
std::string CommandOf(const ClaimSpec& claim) {
  const std::optional<Setting> origin = claim.source->Origin();
  return origin && !claim.source->is_recorded() ? origin->text : "";
}

Json ClaimJson(const ClaimSpec& claim) {
  Entries values = claim.base.values;
  values.Override(claim.control_changes.values);
  Json parameters = Json::object();
  for (const auto& [name, entry] : values.items()) parameters[name] = entry.text;
  return {{"id", claim.record.id},
          {"source", claim.record.source},
          {"expected", ToString(claim.record.expected)},
          {"kind", claim.record.kind.value_or("")},
          {"control_of", claim.record.control_of},
          {"statement", claim.record.statement},
          {"experiment", claim.source->name},
          {"sweep", claim.sweep},
          {"second_sweep", claim.second_sweep},
          {"parameters", parameters},
          {"budgets", BudgetsOf(claim)},
          {"runs", CommandOf(claim)}};
}

Json ExperimentJson(const Source& experiment) {
  Json keys = Json::array();
  for (const Key& key : experiment.keys) {
    keys.push_back({{"name", key.name},
                    {"default", key.default_value},
                    {"values", key.domain.Describe()},
                    {"meaning", key.meaning}});
  }
  return {{"name", experiment.name},
          {"summary", experiment.summary},
          {"keys", keys},
          {"quantities", Names(experiment.quantities)},
          {"derived", Names(experiment.derived)},
          {"methods", experiment.solved_quantities() > 0 ? Json::array({"simulate", "solve"})
                                                         : Json::array({"simulate"})}};
}

std::string ClaimText(const ClaimSpec& claim) {
  if (!claim.record.control_of.empty())
    return AlignColumns({{fmt::format("  control {}", claim.record.id)}});
  std::vector<std::string> values;
  for (const auto& [name, entry] : claim.base.values.items())
    values.push_back(fmt::format("{} = {}", name, entry.text));
  const std::string kind =
      claim.figure ? "figure" : fmt::format("expected: {}", ToString(claim.record.expected));
  return '\n' +
         AlignColumns(
             {{fmt::format("{} ({}) {}", claim.record.id, kind, claim.record.source)},
              {fmt::format(
                  "  {} over {}; budgets {}",
                  CommandOf(claim).empty() ? claim.source->name : "RUNS " + CommandOf(claim),
                  claim.sweep + (claim.second_sweep.empty() ? "" : " and ") + claim.second_sweep,
                  Join(BudgetsOf(claim), ", "))},
              {fmt::format("  {}", Join(values, "; "))}});
}

std::string ExperimentText(const Source& experiment) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(experiment.keys.size());
  for (const Key& key : experiment.keys) {
    rows.push_back({"", fmt::format("{}={}", key.name, key.default_value),
                    fmt::format("{} ({})", key.meaning, key.domain.Describe())});
  }
  for (const Quantity& quantity : experiment.quantities)
    rows.push_back({"", "measures " + quantity.name, quantity.meaning});
  for (const Derived& derived : experiment.derived)
    rows.push_back({"", "derives " + derived.name, derived.meaning});
  return fmt::format("\n{}: {}\n{}", experiment.name, experiment.summary, AlignColumns(rows));
}

Reply List(const std::vector<std::string>& claims, const CommonOptions& common) {
  std::vector<std::string> patterns = claims;
  SourceSet sources = AsSources(BuiltInExperiments());
  for (const Source* experiment : sources.experiments()) std::erase(patterns, experiment->name);
  const bool experiments_only = patterns.empty() && !claims.empty();
  const std::vector<Selected> selected =
      experiments_only ? std::vector<Selected>() : SelectClaims(sources, patterns).claims;
  Json json = {
      {"claims", Json::array()}, {"figures", Json::array()}, {"experiments", Json::array()}};
  std::string text = experiments_only ? "" : "CLAIMS\n";
  for (const Selected& claim : selected) {
    if (claim.spec.figure) {
      json["figures"].push_back({{"id", claim.spec.record.id},
                                 {"source", claim.spec.record.source},
                                 {"title", claim.spec.figure->title},
                                 {"budgets", BudgetsOf(claim.spec)}});
    } else {
      json["claims"].push_back(ClaimJson(claim.spec));
    }
    text += ClaimText(claim.spec);
  }

  for (const Source* experiment : sources.experiments()) {
    const auto uses = [&](const Selected& claim) { return claim.spec.source == experiment; };
    const bool named = claims.empty() || Contains(claims, experiment->name);
    if (!named && std::ranges::none_of(selected, uses)) continue;
    if (json["experiments"].empty()) text += "\nEXPERIMENTS, with their defaults\n";
    json["experiments"].push_back(ExperimentJson(*experiment));
    text += ExperimentText(*experiment);
  }
  return {common.json ? Dump(json) : text};
}

}  // namespace

void AddList(CommandLine& line, CommonOptions& /*common*/) {
  auto [command, claims] =
      line.Add("list", "Show claims and experiments with their parameters",
               {"ratecheck list", "ratecheck list 'random-features/*' --json"}, List);
  command.Argument("claims", "Ids, globs, claim files or experiments (default: all)", claims,
                   Use::kOptional);
}

}  // namespace ratecheck::rates
