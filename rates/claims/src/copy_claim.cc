// Writes out a built-in claim together with all that it inherits through `like`.
#include <fmt/format.h>

#include <algorithm>

#include "ratecheck/claims/catalog.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/input/text.h"
#include "toml_table.h"

namespace ratecheck::rates {
namespace {

// The claim's own table, then that of the claim that it is like, and so on.
using Lineage = std::vector<TomlTable>;

Lineage LineageOf(std::string id, const std::vector<TomlTable>& tables) {
  Lineage lineage;
  for (const TomlTable& table : std::vector(tables.rbegin(), tables.rend())) {
    if (table.Text("id") != id) continue;
    lineage.push_back(table);
    id = table.TextOr("like", "");
  }
  return lineage;
}

const TomlTable* NearestWith(const char* key, const Lineage& lineage) {
  const auto found = std::ranges::find_if(lineage, [&](const TomlTable& t) { return t.Has(key); });
  return found == lineage.end() ? nullptr : &*found;
}

std::string Line(const TomlTable& table, const std::string& key, const std::string& prefix = "") {
  return fmt::format("{}{} = {}\n", prefix, TomlKey(key), table.Written(key));
}

std::string LinesOf(const std::vector<const char*>& keys, const Lineage& lineage) {
  std::string text;
  for (const char* key : keys) {
    if (const TomlTable* table = NearestWith(key, lineage)) text += Line(*table, key);
  }
  return text;
}

// These tables are inherited key by key, so they are written from the parsed claim.
std::string Section(const std::string& heading, const Entries& entries) {
  std::string text;
  for (const auto& [name, entry] : entries.items()) {
    text += fmt::format("{} = {}\n", TomlKey(name),
                        ParseNumber(entry.text) ? entry.text : TomlText(entry.text));
  }
  return text.empty() ? "" : fmt::format("\n[{}]\n{}", heading, text);
}

std::string Sections(const std::string& kind, const ClaimSpec& spec, const Lineage& lineage) {
  Entries parameters;
  Entries definitions;
  for (const auto& [name, entry] : spec.base.values.items())
    (entry.own ? definitions : parameters).Set(name, entry);
  std::string text = Section(kind + ".parameters", parameters) +
                     Section(kind + ".define", definitions) +
                     Section(kind + ".observe", spec.observed);
  for (const PredictionSpec& prediction : spec.base.predictions)
    text += Section(kind + ".predict." + TomlKey(prediction.quantity), prediction.entries);
  const TomlTable budgets = NearestWith("budget", lineage)->Table("budget");
  text += fmt::format("\n[{}.budget]\n", kind);
  for (const std::string& name : budgets.Keys()) text += Line(budgets, name);
  return text;
}

std::string OwnId(const std::string& id) { return id.substr(id.rfind('/') + 1); }

std::string Controls(const ClaimSpec& spec, const std::string& id, const Lineage& lineage) {
  const TomlTable* owner = NearestWith("control", lineage);
  if (owner == nullptr || spec.figure ||
      (owner != lineage.data() && spec.record.expected != Verdict::kHolds))
    return "";
  std::string text;
  for (const TomlTable& control : owner->Tables("control")) {
    text += fmt::format("\n[[claim.control]]\nid = {}\n",
                        TomlText(id + '/' + OwnId(control.Text("id"))));
    for (const std::string& key : control.Keys()) text += key == "id" ? "" : Line(control, key);
  }
  return text;
}

std::string Copy(const ClaimSpec& spec, const TomlTable& file) {
  const std::string kind = spec.figure ? "figure" : "claim";
  std::vector<TomlTable> tables = file.Tables("claim");
  Append(tables, file.Tables("figure"));
  const Lineage lineage = LineageOf(spec.record.id, tables);
  const std::string id = "my/" + OwnId(spec.record.id);
  return fmt::format("# A copy of {}, from: {}\nformat = {}\n\n[[{}]]\nid = {}\n", spec.record.id,
                     spec.record.paper, kClaimFormatVersion, kind, TomlText(id)) +
         LinesOf({"statement", "title", "caption", "kind", "expect", "quote", "remark"},
                 {lineage[0]}) +
         LinesOf({"source", "experiment", "method", "sweep", "search"}, lineage) +
         (spec.figure ? LinesOf({"y_label", "logarithmic", "rows", "columns", "predicted", "phases",
                                 "peaks", "curve"},
                                lineage)
                      : LinesOf({"assumes", "ceilings", "other", "solver"}, lineage)) +
         Sections(kind, spec, lineage) + Controls(spec, id, lineage);
}

}  // namespace

std::string CopyOfBuiltIn(const std::vector<Selected>& built_in, const std::string& id) {
  std::vector<std::string> known = {"experiment", "algorithm", "command", "table"};
  const ClaimSpec* claim = nullptr;
  for (const Selected& selected : built_in) {
    if (selected.spec.record.control_of.empty()) claim = &selected.spec;
    known.push_back(selected.spec.record.id);
    for (const auto& [name, text] : EmbeddedClaimFiles()) {
      if (known.back() != id || claim == nullptr || !claim->where.starts_with(name)) continue;
      const toml::table root = ParseToml(text, std::string(name));
      return Copy(*claim, TomlTable(root));
    }
  }
  std::vector<std::string> of_paper;
  for (const Selected& selected : built_in) {
    const ClaimResult& record = selected.spec.record;
    if (record.control_of.empty() && record.id.starts_with(id + '/')) of_paper.push_back(record.id);
  }
  if (!of_paper.empty())
    Reject("--from", "{} has several parts; give one of {}", id, Join(of_paper, ", "));
  Reject("--from", "{} Give experiment, algorithm, command, table, or an id from ratecheck list",
         Unknown("source", id, known));
}

}  // namespace ratecheck::rates
