#include "ratecheck/tables/columns.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "text_layout.h"

namespace ratecheck::rates {
namespace {

using Columns = std::vector<std::size_t>;

Columns Where(const Table& table, const auto& matches) {
  Columns columns;
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    if (!table.columns[k].empty() && matches(table.columns[k])) columns.push_back(k);
  }
  return columns;
}

// Weights & Biases adds these to each metric.
bool IsBandCopy(std::string_view name) {
  return name.ends_with("__MIN") || name.ends_with("__MAX");
}

Columns Named(const Table& table, std::string_view name) {
  Columns exact = Where(table, [&](const std::string& c) { return c == Trim(name); });
  if (!exact.empty()) return exact;
  return Where(table, [plain = Normalized(name)](auto& c) { return Normalized(c) == plain; });
}

Columns Matching(const Table& table, const std::string& name) {
  Columns columns = Named(table, name);
  if (columns.size() > 1) {
    RejectData(table.name, "columns {} and {} are both named '{}'; give the number of one",
               columns[0] + 1, columns[1] + 1, name);
  }
  if (!columns.empty()) return columns;
  if (const double number = PlainNumber(name).value_or(0);
      number >= 1 && number <= static_cast<double>(table.columns.size()) &&
      number == std::floor(number))
    return {static_cast<std::size_t>(number) - 1};
  columns = Where(table, [&](const std::string& c) {
    return c.ends_with(" - " + name) || c.ends_with('.' + name);
  });
  if (!columns.empty()) return columns;
  columns = Where(table, [&](const std::string& c) {
    return !IsBandCopy(c) && fnmatch(name.c_str(), c.c_str(), FNM_CASEFOLD) == 0;
  });
  if (!columns.empty()) return columns;
  // As "L2" for "L2 error", "time" for "time (ms)", and "n" for JMH's "(n)".
  columns = Where(table, [&](const std::string& c) {
    return (c.starts_with(name + ' ') && EndsAHeading(c.substr(name.size() + 1))) ||
           c == '(' + name + ')';
  });
  return columns.size() == 1 ? columns : Columns();
}

[[noreturn]] void RejectColumn(const Table& table, const std::string& name) {
  std::vector<std::string> names = table.columns;
  std::erase_if(names, [](const std::string& c) { return c.empty() || IsBandCopy(c); });
  // No command lists a file's columns but this error.
  constexpr std::size_t kLongestList = 4000;
  if (!names.empty()) RejectData(table.name, "{}", Unknown("column", name, names, kLongestList));
  RejectData(table.name, "there is no column '{}', since {}; give a number from 1 to {}", name,
             table.why_unnamed.empty() ? "the table has no header" : table.why_unnamed,
             table.columns.size());
}

}  // namespace

Columns FindColumns(const Table& table, const std::string& name) {
  Columns columns = Matching(table, name);
  if (!columns.empty()) return columns;
  if (name.find(',') == kNone || Pieces(name, ",").empty()) RejectColumn(table, name);
  for (const std::string_view part : Pieces(name, ","))
    Append(columns, FindColumns(table, std::string(part)));
  return columns;
}

std::size_t FindColumn(const Table& table, const std::string& name) {
  const Columns columns = FindColumns(table, name);
  if (columns.size() > 1) {
    RejectData(table.name, "'{}' matches {} columns, such as '{}' and '{}'; name one", name,
               columns.size(), table.Label(columns[0]), table.Label(columns[1]));
  }
  return columns[0];
}

std::optional<std::size_t> ColumnNamed(const Table& table, std::string_view name) {
  const Columns columns = Named(table, name);
  return columns.empty() ? std::nullopt : std::optional(columns[0]);
}

RowFilter::RowFilter(const Table& table, const std::vector<std::string>& conditions)
    : table_(table) {
  for (const std::string& text : conditions) conditions_.push_back(Parse(text));
}

// A name may itself hold = or <, so the relation is the first that has a column's name before it.
RowFilter::Condition RowFilter::Parse(const std::string& text) const {
  std::size_t at = text.find_first_of(kRelationSigns, 1);
  for (std::size_t later = at; later != kNone;
       later = text.find_first_of(kRelationSigns, later + 1)) {
    if (!ColumnNamed(table_, text.substr(0, later))) continue;
    at = later;
    break;
  }
  if (at == kNone || (text[at] == '!' && text[at + 1] != '=' && text[at + 1] != '~'))
    Reject("", "'{}' is no condition; write one such as model=small, 'lr<=0.1' or 'name~a*'", text);
  const std::size_t length = text[at] == '!' || (text[at] != '~' && text[at + 1] == '=') ? 2 : 1;
  std::string_view value = Trim(std::string_view(text).substr(at + length));
  if (value.size() > 1 && value.front() == value.back() && (value[0] == '"' || value[0] == '\''))
    value = value.substr(1, value.size() - 2);
  Condition condition{text, FindColumn(table_, std::string(Trim(text.substr(0, at)))),
                      text.substr(at, length), std::string(value), ReadingsOf(value).with_point};
  if (!condition.number && (text[at] == '<' || text[at] == '>'))
    Reject("", "in '{}', {} needs a number after it", text, condition.relation);
  return condition;
}

bool RowFilter::Meets(const Row& row, const Condition& condition) const {
  const std::string_view cell = row.cells[condition.column];
  const std::string& relation = condition.relation;
  const bool negated = relation[0] == '!';
  if (relation.ends_with('~'))
    return negated != (fnmatch(condition.value.c_str(), std::string(cell).c_str(), 0) == 0);
  if (!condition.number) return negated != (cell == condition.value);
  const std::optional<double> number = table_.Number(row, condition.column);
  const bool equal = cell == condition.value || number == condition.number;
  if (relation[0] != '<' && relation[0] != '>') return negated != equal;
  if (!number && !IsMissing(cell)) {
    RejectData(table_.Where(row.place), "{} is '{}', but '{}' needs a number there",
               table_.Label(condition.column), Excerpt(cell), condition.text);
  }
  if (!number) return false;
  // A run that gave NaN stays, so that it is seen.
  return std::isnan(*number) || (equal && relation.size() == 2) ||
         (relation[0] == '<' ? *number < *condition.number : *number > *condition.number);
}

bool RowFilter::Keeps(const Row& row) const {
  return std::ranges::all_of(conditions_, [&](const Condition& c) { return Meets(row, c); });
}

void RowFilter::RejectIfNothingMeets() const {
  constexpr std::size_t kValuesShown = 8;
  for (const Condition& condition : conditions_) {
    bool met = false;
    std::vector<std::string> values;
    table_.scan([&](const Row& row) {
      const std::string value = fmt::format("'{}'", Excerpt(row.cells[condition.column]));
      if (values.size() < kValuesShown && !Contains(values, value)) values.push_back(value);
      met = Meets(row, condition);
      return !met;
    });
    if (met) continue;
    RejectData(table_.name, "no row meets '{}'; {} has values such as {}", condition.text,
               table_.Label(condition.column), Join(values, ", "));
  }
}

}  // namespace ratecheck::rates
