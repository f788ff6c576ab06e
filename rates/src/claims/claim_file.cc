#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <set>

#include "claims/claim_spec.h"
#include "claims/prediction.h"
#include "claims/toml_table.h"
#include "input.h"
#include "ratecheck/verify/judge.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMostSizes = 1000;
constexpr std::size_t kDefaultReplicates = 32;

std::vector<std::string> WithLayerKeys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"parameters", "define", "predict"});
  return keys;
}

void CheckOwnName(const std::string& name, const std::string& where, const Experiment& experiment) {
  const auto letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, letter) || (name[0] >= '0' && name[0] <= '9')) {
    Reject(where, "'{}' is no name for a formula to use; take letters, digits and _", name);
  }
  if (experiment.FindKey(name) != nullptr) {
    Reject(where, "{} is a key of the experiment; move it to the parameters", name);
  }
  if (name == "pi" || std::ranges::count(experiment.derived, name, &Derived::name) > 0) {
    Reject(where, "{} already has a meaning in formulas; choose another name", name);
  }
}

Entries ReadEntries(const TomlTable& table) {
  Entries entries;
  for (const std::string& key : table.Keys()) entries.Set(key, table.NumberOrText(key));
  return entries;
}

Layer ReadLayer(const TomlTable& table, const ClaimSpec& claim) {
  const Experiment& experiment = *claim.experiment;
  const TomlTable parameters = table.Table("parameters");
  parameters.AllowOnly(Names(experiment.keys), "parameter");
  const TomlTable definitions = table.Table("define");
  for (const std::string& name : definitions.Keys())
    CheckOwnName(name, definitions.Where(name), experiment);
  Layer layer{ReadEntries(parameters)};
  layer.values.Override(ReadEntries(definitions));
  if (const Entry* fixed = layer.values.Find(claim.sweep)) {
    Reject(fixed->where, "{} is swept, so its values belong in the budget's sizes", claim.sweep);
  }

  const TomlTable predictions = table.Table("predict");
  predictions.AllowOnly(Names(experiment.quantities), "quantity");
  for (const std::string& quantity : predictions.Keys()) {
    const TomlTable prediction = predictions.Table(quantity);
    prediction.AllowOnly(PredictionKeys());
    layer.predictions.push_back({quantity, prediction.Where(), ReadEntries(prediction)});
  }
  return layer;
}

Sizes ReadSizes(const TomlTable& budget) {
  Sizes sizes{.spaced = budget.HasTable("sizes"), .where = budget.Where("sizes")};
  if (!sizes.spaced) {
    for (const Entry& entry : budget.List("sizes")) {
      const std::optional<double> size = ParseNumber(entry.text);
      if (!size) Reject(entry.where, "the size '{}' must be a number", entry.text);
      sizes.values.push_back(*size);
    }
    if (sizes.values.empty() || sizes.values.size() > kMostSizes) {
      Reject(sizes.where, "give from 1 to {} sizes", kMostSizes);
    }
    return sizes;
  }
  const TomlTable range = budget.Table("sizes");
  range.AllowOnly({"from", "to", "count"});
  const double from = range.Positive("from");
  const double to = range.Positive("to");
  const std::uint64_t gaps = range.Count("count", 2, kMostSizes) - 1;
  for (std::uint64_t i = 0; i < gaps; ++i) {
    sizes.values.push_back(from *
                           std::pow(to / from, static_cast<double>(i) / static_cast<double>(gaps)));
  }
  sizes.values.push_back(to);
  return sizes;
}

BudgetSpec ReadBudget(const TomlTable& table, const ClaimSpec& claim) {
  table.AllowOnly(WithLayerKeys({"sizes", "replicates", "looks"}));
  return {ReadSizes(table),
          table.Has("replicates") ? table.Count("replicates", kFewestReplicates, kMostReplicates)
                                  : kDefaultReplicates,
          table.Has("looks") ? static_cast<int>(table.Count("looks", 1, kMaxLooks)) : kMaxLooks,
          ReadLayer(table, claim)};
}

OtherCurve ReadOther(const TomlTable& table, const ClaimSpec& claim) {
  table.AllowOnly({"experiment", "parameters"});
  const Experiment& experiment =
      FindExperiment(table.TextOr("experiment", claim.experiment->name), table.Where());
  std::vector<std::string> keys = Names(experiment.keys);
  std::erase(keys, claim.sweep);
  table.Table("parameters").AllowOnly(keys, "parameter");
  return {&experiment, ReadEntries(table.Table("parameters"))};
}

Verdict ReadExpectation(const TomlTable& table) {
  const std::string expect = table.TextOr("expect", "holds");
  if (expect == "holds") return Verdict::kHolds;
  if (expect == "refuted") return Verdict::kRefuted;
  Reject(table.Where("expect"), "{}", Unknown("expectation", expect, {"holds", "refuted"}));
}

ClaimSpec ReadClaim(const TomlTable& table, const std::string& paper) {
  table.AllowOnly(WithLayerKeys({"id", "source", "statement", "remark", "expect", "experiment",
                                 "sweep", "assumes", "ceilings", "other", "budget", "control"}));
  ClaimSpec claim{
      .id = table.Text("id"),
      .where = table.Where(),
      .paper = paper,
      .source = table.TextOr("source", ""),
      .statement = table.Text("statement"),
      .remark = table.TextOr("remark", ""),
      .expected = ReadExpectation(table),
      .experiment = &FindExperiment(table.Text("experiment"), table.Where("experiment")),
      .sweep = table.Text("sweep"),
      .assumptions = table.List("assumes")};
  if (claim.experiment->FindKey(claim.sweep) == nullptr) {
    CheckOwnName(claim.sweep, table.Where("sweep"), *claim.experiment);
  }
  std::vector<std::string> limited = Names(claim.experiment->quantities);
  limited.emplace_back("diverged");
  table.Table("ceilings").AllowOnly(limited, "quantity");
  claim.ceilings = ReadEntries(table.Table("ceilings"));

  if (table.Has("other")) claim.other = ReadOther(table.Table("other"), claim);

  claim.base = ReadLayer(table, claim);
  if (claim.base.predictions.empty()) {
    Reject(claim.where, "the claim predicts nothing; add a table such as [claim.predict.{}]",
           claim.experiment->quantities[0].name);
  }
  const TomlTable budgets = table.Table("budget");
  budgets.AllowOnly(kBudgets, "budget");
  for (const std::string& name : budgets.Keys())
    claim.budgets[name] = ReadBudget(budgets.Table(name), claim);
  if (claim.budgets.empty()) {
    Reject(claim.where, "the claim has no sizes; add [claim.budget.quick] with sizes = [...]");
  }
  return claim;
}

ClaimSpec ReadControl(const TomlTable& table, const ClaimSpec& claim) {
  table.AllowOnly(WithLayerKeys({"id", "statement", "remark"}));
  ClaimSpec control = claim;
  control.id = table.Text("id");
  control.where = table.Where();
  control.control_of = claim.id;
  control.statement = table.Text("statement");
  control.remark = table.TextOr("remark", "");
  control.expected = Verdict::kRefuted;
  control.control_changes = ReadLayer(table, claim);
  if (control.control_changes.values.items().empty() &&
      control.control_changes.predictions.empty()) {
    Reject(control.where,
           "the control is the same as its claim; give it a wrong prediction or "
           "parameters that break an assumption");
  }
  return control;
}

void CheckFormat(const TomlTable& file, const std::string& name) {
  if (!file.Has("format"))
    Reject(name, "begin the file with the line format = {}", kClaimFormatVersion);
  const std::uint64_t version = file.Count("format", 1, std::numeric_limits<int>::max());
  if (version > kClaimFormatVersion) {
    Reject(file.Where("format"), "this ratecheck reads format {}, not {}; upgrade it",
           kClaimFormatVersion, version);
  }
}

}  // namespace

std::vector<ClaimSpec> ParseClaimFile(std::string_view text, const std::string& name) {
  const toml::table root = ParseToml(text, name);
  const TomlTable file(root);
  CheckFormat(file, name);
  file.AllowOnly({"format", "paper", "claim"});

  std::vector<ClaimSpec> claims;
  for (const TomlTable& table : file.Tables("claim")) {
    const ClaimSpec claim = ReadClaim(table, file.TextOr("paper", ""));
    claims.push_back(claim);
    const std::vector<TomlTable> controls = table.Tables("control");
    if (controls.empty() && claim.expected == Verdict::kHolds) {
      Reject(claim.where,
             "the claim has no control, so nothing shows that its check can fail; add "
             "a [[claim.control]] with an id, a statement and a wrong prediction");
    }
    for (const TomlTable& control : controls) claims.push_back(ReadControl(control, claim));
  }
  if (claims.empty()) Reject(name, "it has no [[claim]]");
  std::set<std::string> ids;
  for (const ClaimSpec& claim : claims) {
    if (!ids.insert(claim.id).second) Reject(claim.where, "the id '{}' is already taken", claim.id);
  }
  return claims;
}

}  // namespace ratecheck::rates
