// The keys by which a claim takes its measurements from a command or a file.
#include <algorithm>
#include <cmath>

#include "ratecheck/input/errors.h"
#include "ratecheck/sources/program_source.h"
#include "ratecheck/sources/table_source.h"
#include "ratecheck/tables/table_curves.h"
#include "spec_reader.h"

namespace ratecheck::rates {
namespace {

bool IsOwnName(const TomlTable& claim, const std::string& name) {
  return claim.Table("parameters").Has(name) || claim.Table("define").Has(name) ||
         Contains(SweptNames(claim), name);
}

// False for text that is no formula, as a column's name may be.
bool UsesOnly(const Entry& text, const std::function<bool(const std::string&)>& is_allowed) {
  try {
    return std::ranges::all_of(ExpressionOf(text).Names(), is_allowed);
  } catch (const InputError&) {
    return false;
  }
}

// Whatever a search looks at and the claim does not define, the program must print.
void AddSearchedQuantities(const TomlTable& claim, std::vector<std::string>& names) {
  const TomlTable search = claim.Table("search");
  for (const char* goal : {"minimize", "maximize", "until"}) {
    if (!search.Has(goal)) continue;
    for (const std::string& name : ExpressionOf(search.NumberOrText(goal)).Names()) {
      if (!IsOwnName(claim, name) && !claim.Table("observe").Has(name) && name != "diverged" &&
          std::ranges::count(search.Strings("over"), name) + std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
  }
}

// What a figure's curves need of its source.
void AddDrawnQuantities(const TomlTable& figure, std::vector<std::string>& names) {
  for (const TomlTable& curve : figure.Tables("curve")) {
    if (curve.Has("experiment")) continue;
    const Entry y = curve.NumberOrText("y");
    for (const std::string& name :
         figure.Has("file") ? std::vector{y.text} : ExpressionOf(y).Names()) {
      const bool is_own = figure.Has("file")
                              ? UsesOnly(y,
                                         [&](const std::string& used) {
                                           return used == "x" || IsOwnName(figure, used);
                                         })
                              : IsOwnName(figure, name) || figure.Table("rows").Has(name) ||
                                    figure.Table("columns").Has(name) ||
                                    name.starts_with("best_") || name.starts_with("least_");
      if (!is_own && !Contains(names, name)) names.push_back(name);
    }
  }
}

// The swept name, and every definition that follows from it.
std::vector<std::string> NamesOfSize(const TomlTable& claim) {
  std::vector<std::string> names = {SweptNames(claim)[0]};
  const TomlTable definitions = claim.Table("define");
  for (std::size_t k = 0; k < names.size(); ++k) {
    for (const std::string& name : definitions.Keys()) {
      if (!Contains(names, name) && Mentions(definitions.NumberOrText(name), names[k]))
        names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> QuantitiesOf(const TomlTable& claim) {
  std::vector<std::string> names = claim.Strings("quantities");
  AddDrawnQuantities(claim, names);
  const bool searches = claim.HasTable("search");
  const bool has_condition = searches && claim.Table("search").Has("until");
  for (const char* table : {"predict", "ceilings"}) {
    for (const std::string& name : claim.Table(table).Keys()) {
      const bool computed = claim.Table("observe").Has(name) || name == "diverged" ||
                            (searches && name.starts_with("best_")) ||
                            (has_condition && name.starts_with("least_"));
      if (!computed && !Contains(names, name)) names.push_back(name);
    }
  }
  if (searches) AddSearchedQuantities(claim, names);
  if (names.empty() || Contains(names, "")) {
    Reject(claim.Where(), "it names nothing to measure; add {}, or list the names in quantities",
           claim.Has("title") ? "a curve whose y is measured"
                              : "a table such as [claim.predict.error]");
  }
  return names;
}

std::unique_ptr<Source> ReadCommand(const TomlTable& claim) {
  const std::string where = claim.Where("command");
  if (claim.IsText("command")) {
    Reject(
        where,
        R"(command must be a list of words, as in ["python3", "run.py", "{{n}}", "{{seed}}"], since no shell is used)");
  }
  ProgramSpec spec{.arguments = claim.Strings("command"),
                   .folder = FolderOf(where).empty() ? "." : FolderOf(where),
                   .depends = claim.Strings("depends"),
                   .random = claim.FlagOr("random", false),
                   .keys = {},
                   .definitions = claim.Table("define").Keys(),
                   .quantities = QuantitiesOf(claim),
                   .where = where,
                   .names_of_size = NamesOfSize(claim)};
  if (spec.arguments.empty() || spec.arguments[0].empty())
    Reject(where, "command must begin with a program");
  spec.needs_size = !claim.HasTable("search") || !claim.Table("search").Has("until");
  if (claim.Has("timeout")) spec.timeout = claim.Positive("timeout");
  for (const std::string& name : SweptNames(claim))
    spec.keys.push_back({name, "1", Domain::Above(0), Role::kData, "the size"});
  if (claim.HasTable("search")) {
    for (const std::string& name : claim.Table("search").Strings("over")) {
      if (!IsOwnName(claim, name)) spec.keys.push_back({name, "1", {}, Role::kData, "searched"});
    }
  }
  for (const char* axis : {"rows", "columns"}) {
    for (const std::string& name : claim.Table(axis).Keys()) {
      if (!IsOwnName(claim, name)) spec.keys.push_back({name, "1", {}, Role::kData, "of the map"});
    }
  }
  const TomlTable parameters = claim.Table("parameters");
  for (const std::string& name : parameters.Keys()) {
    spec.keys.push_back({name, parameters.NumberOrText(name).text,
                         parameters.IsText(name) ? Domain::Text() : Domain(), Role::kData,
                         "a parameter"});
  }
  return MakeProgramSource(spec);
}

void Forbid(const TomlTable& claim, const std::vector<const char*>& keys, const char* reason) {
  for (const char* key : keys) {
    if (claim.Has(key)) Reject(claim.Where(key), "{} {}; remove it", key, reason);
  }
}

}  // namespace

std::filesystem::path FolderOf(const std::string& where) {
  return std::filesystem::path(where.substr(0, where.rfind(':'))).parent_path();
}

void RejectLooseTableKeys(const TomlTable& claim) {
  for (const TableKey& key : TableKeys()) {
    if (claim.Has("file") && claim.Has(key.name) && (key.traits & TableKey::kInClaimFiles) != 0)
      Reject(claim.Where(key.name), "{0} is a parameter; write parameters.{0}", key.name);
  }
}

void ReadOwnSource(const TomlTable& claim, SourceSet& sources, ClaimSpec& spec) {
  if (spec.source != nullptr) {
    Forbid(claim, {"command", "file", "quantities"}, "comes with like");
    if (spec.has_own_source()) Forbid(claim, {"sweep"}, "comes with like");
  } else if (claim.Has("command")) {
    Forbid(claim, {"experiment", "file"}, "does not go with command");
    spec.source = &sources.Keep(ReadCommand(claim));
  } else if (claim.Has("file")) {
    Forbid(claim, {"experiment"}, "does not go with file");
    std::vector<std::string> files = claim.Strings("file");
    for (std::string& file : files) file = FolderOf(claim.Where()) / file;
    if (files.empty()) Reject(claim.Where("file"), "name at least one file");
    spec.source = &sources.Keep(
        MakeTableSource(files, SweptNames(claim)[0], QuantitiesOf(claim), claim.Where("sweep")));
  } else if (!claim.Has("experiment")) {
    Reject(claim.Where(), "it lacks the key 'experiment', 'command' or 'file'; add one");
  }
  if (!claim.Has("command"))
    Forbid(claim, {"timeout", "depends", "random"}, "goes only with command");
  const bool own = spec.source != nullptr && spec.has_own_source();
  if (!own) Forbid(claim, {"quantities"}, "goes only with command or file");
  if (own && spec.source->is_recorded())
    Forbid(claim, {"budget", "observe", "search", "rows", "columns"},
           "does not go with a file, which has its own sizes and columns");
}

void RoundIfCounting(Sizes& sizes) {
  const auto is_whole = [](double size) { return size == std::round(size); };
  if (!sizes.spaced || !is_whole(sizes.values.front()) || !is_whole(sizes.values.back())) return;
  std::vector<double> rounded = sizes.values;
  for (double& size : rounded) size = std::round(size);
  if (std::ranges::adjacent_find(rounded) == rounded.end()) sizes.values = rounded;
}

}  // namespace ratecheck::rates
