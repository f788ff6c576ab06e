// Units that stand apart from their values: in another cell, or in the text above a block.
#include <algorithm>
#include <utility>

#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "readings.h"

namespace ratecheck::rates {
namespace {

using Factors = std::map<std::string_view, double>;

// The base, such as m for km, and how many of it the unit is.
std::optional<std::pair<std::string, double>> BaseOf(std::string_view unit) {
  static const Factors prefixes = {{"", 1},        {"n", 1e-9},    {"u", 1e-6},   {"µ", 1e-6},
                                   {"μ", 1e-6},    {"m", 1e-3},    {"c", 1e-2},   {"k", 1e3},
                                   {"K", 1e3},     {"M", 1e6},     {"G", 1e9},    {"T", 1e12},
                                   {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}};
  const std::string per(unit.substr(std::min(unit.find('/'), unit.size())));
  unit.remove_suffix(per.size());
  if (const std::optional<double> seconds = SecondsIn(unit)) return {{"s" + per, *seconds}};
  const auto parts = R"(\A(.{0,2}?)(m|g|B|J|W|Hz|Pa)\z)"_re.Find(unit);
  if (parts.empty() || !prefixes.contains(parts[1])) return std::nullopt;
  return {{std::string(parts[2]) + per, prefixes.at(parts[1])}};
}

bool IsSetting(const Table& table, std::size_t k, const TableHints& hints) {
  return CountHinted({.names = hints.settings}, {table.columns[k]}) > 0 ||
         Contains(hints.settings, std::to_string(k + 1));
}

bool IsMeasured(const std::string& name) {
  return NamesASummary(name) || Normalized(name).find("time") != kNone || IsAmong({"score"}, name);
}

// Of the last line of `above` that has units: the one after the column's name, or else those after
// no column's name. `stems` has the last word of the name of each column of numbers.
std::string UnitAbove(std::string_view above, const std::vector<std::string>& stems,
                      std::size_t column, bool is_setting) {
  std::vector<std::string> units;
  for (const std::string_view line : Pieces(above, "\n")) {
    Cells words = Words(line);
    std::erase(words, "in");
    std::vector<std::string> own;
    std::vector<std::string> free;
    for (std::size_t k = 0; k < words.size(); ++k) {
      const std::string before = k == 0 ? "?" : Normalized(words[k - 1]);
      if (!IsUnit(words[k]) || IsNumber(before) || Contains(stems, Normalized(words[k])) ||
          words[k] == "second")
        continue;
      if (before == stems[column]) own.emplace_back(words[k]);
      if (!is_setting && !Contains(stems, before)) free.emplace_back(words[k]);
    }
    if (!own.empty() || !free.empty()) units = own.empty() ? free : own;
  }
  return Join(units, " ");
}

void FindUnitsAbove(Table& table, const ColumnSamples& samples, const TableHints& hints) {
  std::vector<std::string> stems(samples.size());
  for (std::size_t k = 0; k < stems.size(); ++k) {
    const std::string name = WithoutUnits(table.columns[k]);
    if (std::ranges::any_of(samples[k], IsNumber)) stems[k] = name.substr(name.rfind(' ') + 1);
  }
  std::string_view top;
  table.scan([&](const Row& row) {
    top = Gaps(*table.text).Above(row.place);
    return false;
  });
  for (std::size_t k = 0; k < stems.size(); ++k) {
    const bool is_setting = IsSetting(table, k, hints) || IsAmong(hints.settings, stems[k]);
    const std::string first = UnitAbove(top, stems, k, is_setting);
    if (first.empty() || stems[k].empty() || table.units.contains(k)) continue;
    const bool is_clear = IsMeasured(table.columns[k]) || first == UnitAbove(top, stems, k, true);
    table.units[k] = {table.columns.size(), is_clear ? first : ""};
    Rewrite(table, {""},
            [=, gaps = Gaps(*table.text), unit = first](std::size_t place, Cells& cells) mutable {
              const std::string stated = UnitAbove(gaps.Above(place), stems, k, is_setting);
              cells.back() = stated.empty() ? unit : unit = stated;
            });
  }
}

// time_unit is that of each column with time in its name. Any other is that of the numbers to its
// left. If it has a heading it may be any value's, so one that is not clearly its own must not
// vary.
void ShareOut(Table& table, const ColumnSamples& samples, std::size_t unit,
              const TableHints& hints) {
  const std::string name = Normalized(table.columns[unit]);
  const std::string stem(Trim(name.substr(0, name.rfind("unit"))));
  const auto has_stem = [&](const std::string& c) { return Normalized(c).find(stem) != kNone; };
  const bool by_name = !stem.empty() && std::ranges::count_if(table.columns, has_stem) > 1;
  const std::string& first = *std::ranges::find_if_not(samples[unit], IsMissing);
  bool is_next = true;
  for (std::size_t k = samples.size(); k-- > 0;) {
    if (std::ranges::none_of(samples[k], IsNumber)) continue;
    const std::string& other = table.columns[k];
    const bool is_left = k < unit && std::exchange(is_next, false);
    const bool is_setting = IsSetting(table, k, hints);
    const bool by_place = name.empty() ? is_left : !is_setting && (is_left || IsMeasured(other));
    if (by_name ? has_stem(other) : by_place) table.units[k] = {unit, first};
    if (!by_name && !name.empty() && (is_left || !is_setting)) table.units.try_emplace(k, unit, "");
  }
}

}  // namespace

std::optional<double> SecondsIn(std::string_view unit) {
  static const Factors units = {
      {"ps", 1e-12},         {"ns", 1e-9},   {"nsec", 1e-9}, {"nanosecond", 1e-9},
      {"us", 1e-6},          {"µs", 1e-6},   {"μs", 1e-6},   {"usec", 1e-6},
      {"microsecond", 1e-6}, {"ms", 1e-3},   {"msec", 1e-3}, {"millisec", 1e-3},
      {"millisecond", 1e-3}, {"s", 1},       {"sec", 1},     {"second", 1},
      {"min", 60},           {"minute", 60}, {"hr", 3600},   {"hour", 3600}};
  unit = unit.substr(0, unit.find('/'));  // As in ms/step.
  auto found = units.find(unit);
  if (found == units.end() && unit.ends_with('s'))
    found = units.find({unit.data(), unit.size() - 1});
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

bool IsUnit(std::string_view word) { return BaseOf(word).has_value(); }

std::optional<double> Conversion(std::string_view from, std::string_view to) {
  const auto old = from == to ? std::nullopt : BaseOf(from);
  const auto wanted = old ? BaseOf(to) : std::nullopt;
  return wanted && old->first == wanted->first ? std::optional(old->second / wanted->second)
                                               : std::nullopt;
}

std::string WithoutUnits(std::string_view headings) {
  std::string kept;
  for (const std::string_view word : Words(headings)) {
    if (kept.empty() || !IsUnit(word)) kept.append(word).append(" ");
  }
  return Normalized(kept);
}

void FindUnits(Table& table, const ColumnSamples& samples, const TableHints& hints) {
  constexpr std::size_t kMostColumnsWithUnits = 100;
  for (std::size_t k = 0; k < samples.size(); ++k) {
    const std::string name = Normalized(table.columns[k]);
    const auto known = std::ranges::count_if(samples[k], IsUnit);
    const auto numbers = std::ranges::count_if(samples[k], IsNumber);  // Of a stray line, if few.
    const auto words =
        std::ssize(samples[k]) - std::ranges::count_if(samples[k], IsMissing) - numbers;
    if (words > numbers && k != table.label_column &&
        (name.ends_with("unit") || name.ends_with("units") || known >= (name.empty() ? 1 : words)))
      ShareOut(table, samples, k, hints);
  }
  if (!table.header.empty() && samples.size() <= kMostColumnsWithUnits)
    FindUnitsAbove(table, samples, hints);
}

}  // namespace ratecheck::rates
