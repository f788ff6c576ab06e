// The table `search` of a claim or a figure.
#include <fmt/format.h>

#include <algorithm>

#include "ratecheck/input/errors.h"
#include "spec_reader.h"

namespace ratecheck::rates {
namespace {

// Each step of a search tries 3^keys settings.
constexpr std::size_t kMostSearchedKeys = 3;

// One value serves all keys.
Entry ForKey(const TomlTable& table, const char* name, std::size_t key, std::size_t keys) {
  if (!table.IsList(name)) return table.NumberOrText(name);
  const std::vector<Entry> values = table.List(name);
  if (values.size() != keys) {
    Reject(table.Where(name), "{} has {} values, but over names {}; give one for each", name,
           values.size(), keys);
  }
  return values[key];
}

std::vector<SearchedKey> ReadKeys(const TomlTable& table, const ClaimSpec& spec,
                                  const SpecReader& reader) {
  const std::vector<std::string> names =
      table.IsList("over") ? table.Strings("over") : std::vector{table.Text("over")};
  const std::string where = table.Where("over");
  if (names.empty() || names.size() > kMostSearchedKeys)
    Reject(where, "over must name from 1 to {} keys", kMostSearchedKeys);
  if (table.Has("whole") && !table.IsText("whole") && !table.IsList("whole"))
    Reject(table.Where("whole"), "whole takes names, as in whole = \"{}\"", names[0]);
  const std::vector<std::string> whole = table.Strings("whole");
  for (const std::string& name : whole) {
    if (std::ranges::count(names, name) == 0)
      Reject(table.Where("whole"), "{}", Unknown("searched key", name, names));
  }
  std::vector<SearchedKey> keys;
  for (const std::string& name : names) {
    if (name == spec.sweep || name == spec.second_sweep)
      Reject(where, "{} is swept; search over another name", name);
    if (std::ranges::count(names, name) > 1) Reject(where, "{} comes twice; name it once", name);
    if (spec.VariedKey(name) == nullptr) reader.CheckOwnName(name, where);
    const auto own = [&](const char* key) { return ForKey(table, key, keys.size(), names.size()); };
    const Entry usual_count{names.size() == 1 ? "7" : "5", where};
    keys.push_back({name, own("from"), own("to"), table.Has("count") ? own("count") : usual_count,
                    std::ranges::count(whole, name) > 0});
  }
  return keys;
}

// Turns "left <= right" into a goal that is 1 where the two sides are equal.
void ReadCondition(const Entry& condition, SearchSpec& search) {
  const std::string& text = condition.text;
  UsedNames(condition);
  const std::vector<std::size_t> signs = FindOutsideBrackets(text, "<>&|?");
  if (signs.size() != 1 || (text[signs[0]] != '<' && text[signs[0]] != '>')) {
    Reject(condition.where,
           "until must be one comparison with <, <=, > or >=, as in \"excess_risk <= 0.01\"");
  }
  search.until = condition;
  search.maximize = text[signs[0]] == '>';
  search.strict = text[signs[0] + 1] != '=';
  search.goal = {
      fmt::format("({1}) > 0 ? ({0}) / ({1}) : 1 + ({0}) - ({1})", text.substr(0, signs[0]),
                  text.substr(signs[0] + (search.strict ? 1 : 2))),
      condition.where};
}

}  // namespace

std::vector<std::string> SearchSpec::Results() const {
  std::vector<std::string> names(keys.size());
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = Result(k);
  return names;
}

std::optional<SearchSpec> ReadSearch(const TomlTable& parent, const ClaimSpec& spec,
                                     const SpecReader& reader) {
  if (spec.format >= kFormat3 && parent.IsFalse("search")) return std::nullopt;
  const TomlTable table = parent.Table("search");
  table.AllowOnly(
      {"over", "minimize", "maximize", "until", "from", "to", "count", "whole", "refine"});
  for (const char* key : {"until", "whole", "refine"}) {
    if (table.Has(key)) reader.Require(kFormat3, table, key);
  }
  std::vector<const char*> goals = {"minimize", "maximize", "until"};
  std::erase_if(goals, [&](const char* key) { return !table.Has(key); });
  if (goals.size() != 1) {
    Reject(table.Where(),
           "give the search either minimize or maximize, with a quantity, or until, with a "
           "condition");
  }
  SearchSpec search{.keys = ReadKeys(table, spec, reader),
                    .goal = {table.Text(goals[0]), table.Where(goals[0])},
                    .maximize = table.Has("maximize"),
                    .refines = table.FlagOr("refine", true)};
  if (table.Has("until")) ReadCondition(Entry(search.goal), search);
  return search;
}

}  // namespace ratecheck::rates
