#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <ranges>
#include <set>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/columns.h"
#include "ratecheck/verify/judge.h"
#include "readings.h"

namespace ratecheck::rates {
namespace {

// Sizes that first come up after this many are not followed, which bounds the memory.
constexpr std::size_t kMostFollowed = 2000;
constexpr std::size_t kMostLabels = 200;  // A column with more is a measurement or an id.

using SizesByLabel = std::map<std::string, std::set<double>>;  // Of a column in one group's run.
struct RunLabels {
  std::size_t rows = 0;
  std::set<double> sizes;
  std::map<std::size_t, SizesByLabel, std::greater<>> columns;  // Derived ones, last, read best.
};

// A number must tell all repeats apart, or form a whole grid with the sizes. A coarse measurement
// does neither.
bool PartsRepeats(const SizesByLabel& labels, const RunLabels& run) {
  std::size_t pairs = 0;
  for (const auto& [label, sizes] : labels) pairs += sizes.size();
  return pairs > run.sizes.size() && pairs >= 3 * labels.size() &&
         (!std::ranges::all_of(labels | std::views::keys, IsNumber) || pairs == run.rows ||
          pairs == run.sizes.size() * labels.size());
}

// With the sizes in the header each row is a run, and may have a number or a summary of its own.
bool IsOfARun(const std::string& name, std::string_view cell) {
  return NamesASeed(cell) || NamesASummary(name) ||
         (IsNumber(cell) &&
          (name.empty() || IsAmong({"id", "index", "fold", "sample", "unnamed: 0"}, name)));
}

// For each column that has no role, whether it holds the size, as "./sort 100" does.
std::map<std::size_t, bool> FreeColumns(const Table& table, const ColumnRoles& roles) {
  std::map<std::size_t, bool> free;
  const ColumnSamples samples = FirstCells(table);
  const auto holds = [](const std::string& c, const std::string& x) { return c.find(x) != kNone; };
  for (std::size_t k = 0; k < samples.size(); ++k) {
    if (k != roles.x && k != roles.error && !roles.is_value[k])
      free[k] = roles.x && std::ranges::equal(samples[k], samples[*roles.x], holds);
  }
  for (const auto& [column, unit] : table.units) free.erase(unit.column);
  return free;
}

std::string RunNamedIn(const Row& row, const ColumnRoles& roles) {
  std::string key(roles.seed ? row.cells[*roles.seed] : "");
  for (const std::size_t k : roles.groups) key.append(1, '\n').append(row.cells[k]);
  return key;
}

std::map<std::string, RunLabels> LabelsByRun(const Table& table, const ColumnRoles& roles,
                                             const CurveRequest& request, bool sizes_repeat) {
  const std::map<std::size_t, bool> free = FreeColumns(table, roles);
  const RowFilter filter(table, request.conditions);
  std::map<std::string, RunLabels> runs;
  std::set<std::string> followed;
  table.scan([&](const Row& row) {
    const auto is_empty = [&](std::size_t k) { return IsMissing(row.cells[k]); };
    if (std::ranges::all_of(roles.y, is_empty) || !filter.Keeps(row)) return true;
    const std::string key = RunNamedIn(row, roles);
    const std::string x = roles.x ? std::string(row.cells[*roles.x]) : std::to_string(row.place);
    if (followed.size() < kMostFollowed) followed.insert(key + '\n' + x);
    if (!followed.contains(key + '\n' + x)) return sizes_repeat;
    const double size = (roles.x ? table.Number(row, *roles.x) : PlainNumber(x)).value_or(0);
    if (!(size > 0)) return true;
    RunLabels& run = runs[key];
    ++run.rows;
    run.sizes.insert(size);
    for (const auto& [k, holds_size] : free) {
      const bool of_a_run = roles.sizes_in_header && IsOfARun(table.columns[k], row.cells[k]);
      if (is_empty(k) || run.columns[k].size() > kMostLabels || of_a_run) continue;
      const std::string label(row.cells[k]);
      run.columns[k][boost::replace_last_copy(label, holds_size ? x : "", "*")].insert(size);
    }
    return true;
  });
  return runs;
}

// The rows that the labels tell apart, if any. Failing that, only those of whole curves are left.
std::string RowsParted(SizesByLabel& labels, const RunLabels& run, const ColumnRoles& roles) {
  if (roles.sizes_in_header && !roles.seed && labels.size() > 1) return "the rows";
  if (roles.sizes_in_header || labels.size() > kMostLabels) labels.clear();
  if (PartsRepeats(labels, run)) return "rows with the same " + roles.size_name;
  // Where rows are only counted no size repeats, so a numeric setting would not show otherwise.
  std::erase_if(labels, [&](const auto& label) {
    return label.second.size() < kFewestSizes || (roles.x && IsNumber(label.first));
  });
  if (labels.size() < 2) return "";
  const auto& [one, its] = *labels.begin();
  const auto& [other, others] = *labels.rbegin();
  const std::vector<std::string> flags = {"true", "yes", "none"};
  const bool overlap = *its.begin() < *others.rbegin() && *others.begin() < *its.rbegin();
  if (!overlap || IsAmong(flags, one) || IsAmong(flags, other)) return "";
  return "rows in the same range of " + roles.size_name;
}

}  // namespace

void RejectMixed(const std::string& where, const std::string& rows, const std::string& column,
                 const std::string& condition) {
  throw BadData(where,
                fmt::format("{} differ in {}, so they may be different curves; choose one, judge "
                            "each, or say that they are seeds or mere repeats",
                            rows, column),
                {{"where", condition},
                 {"group", condition.find('*') != kNone ? "family" : column},
                 {"seed_column", column},
                 {"repeats", "replicates"},
                 {"repeats", "last"}});
}

void CheckLabels(const Table& table, const ColumnRoles& roles, const CurveRequest& request,
                 bool sizes_repeat, Notes& notes) {
  std::optional<std::size_t> noted;
  for (auto& [key, run] : LabelsByRun(table, roles, request, sizes_repeat)) {
    for (auto& [k, labels] : run.columns) {
      const std::string rows = RowsParted(labels, run, roles);
      if (labels.size() > 1 && k != table.label_column) noted = k;
      if (rows.empty() || request.repeats != Repeats::kAuto) continue;
      const std::string name = table.columns[k].empty() ? std::to_string(k + 1) : table.columns[k];
      const std::string& one = labels.begin()->first;
      RejectMixed(table.name, rows, name,
                  fmt::format("{}{}{}", name, one.find('*') == kNone ? '=' : '~', one));
    }
  }
  if (noted)
    notes.push_back(fmt::format(
        "Rows with different {0} were read as one curve; group or filter by {0} to part them.",
        table.Label(*noted)));
}

}  // namespace ratecheck::rates
