#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "ratecheck/input/errors.h"
#include "ratecheck/tables/columns.h"
#include "ratecheck/verify/judge.h"
#include "readings.h"

namespace ratecheck::rates {
namespace {

// Sizes that first come up after this many are not followed, which bounds the memory.
constexpr std::size_t kMostFollowed = 2000;
// A column with more values is a measurement or an id.
constexpr std::size_t kMostGroupValues = 200;

// What one column holds in the rows of each size.
class GroupColumn {
 public:
  void Add(std::size_t size, std::string_view cell) {
    if (values_.size() > kMostGroupValues || IsMissing(cell)) return;
    auto value = values_.find(cell);
    if (value == values_.end()) {
      value = values_.emplace(cell, values_.size()).first;
      has_text_ = has_text_ || !IsNumber(cell);
    }
    pairs_.emplace(size, value->second);
  }

  // A number must tell all repeats apart, or form a whole grid with the sizes. A coarse measurement
  // does neither.
  [[nodiscard]] bool Splits(std::size_t sizes, std::size_t rows) const {
    if (values_.size() > kMostGroupValues || pairs_.size() <= sizes ||
        pairs_.size() < 3 * values_.size())
      return false;
    return has_text_ || pairs_.size() == rows || pairs_.size() == sizes * values_.size();
  }

  [[nodiscard]] const std::string& example() const { return values_.begin()->first; }

 private:
  std::map<std::string, std::size_t, std::less<>> values_;
  std::set<std::pair<std::size_t, std::size_t>> pairs_;
  bool has_text_ = false;
};

bool MayBeSetting(const std::string& name, std::string_view cell) {
  constexpr std::array kIndices = {"", "id", "index", "fold", "sample", "unnamed: 0"};
  const bool is_index = Contains(kIndices, Normalized(name)) && IsNumber(cell);
  return !is_index && !IsMissing(cell) && !NamesASeed(cell) && !NamesASummary(name);
}

[[noreturn]] void RejectMixed(const Table& table, std::size_t column, const std::string& example,
                              std::string_view rows) {
  const std::string name =
      table.columns[column].empty() ? std::to_string(column + 1) : table.columns[column];
  throw BadData(table.name,
                fmt::format("{} differ in {}, so they may be different curves; choose one, judge "
                            "each, or say that they are seeds or mere repeats",
                            rows, table.Label(column)),
                {{"where", name + '=' + example},
                 {"group", name},
                 {"seed_column", name},
                 {"repeats", "replicates"},
                 {"repeats", "last"}});
}

}  // namespace

void RejectHiddenGroups(const Table& table, const ColumnRoles& roles, const CurveRequest& request) {
  if (!roles.x) return;
  // From the last column on, since derived ones, such as a benchmark's family, read best.
  std::map<std::size_t, GroupColumn, std::greater<>> candidates;
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    if (k != roles.x && k != roles.seed && k != roles.error && !roles.is_value[k]) candidates[k];
  }
  if (candidates.empty()) return;
  const RowFilter filter(table, request.conditions);
  std::map<std::string, std::size_t> sizes;
  std::size_t rows = 0;
  std::string key;
  table.scan([&](const Row& row) {
    const auto is_empty = [&](std::size_t k) { return IsMissing(row.cells[k]); };
    if (std::ranges::all_of(roles.y, is_empty) || !filter.Keeps(row)) return true;
    key = row.cells[*roles.x];
    if (roles.seed) key.append(1, '\n').append(row.cells[*roles.seed]);
    for (const std::size_t k : roles.groups) key.append(1, '\n').append(row.cells[k]);
    auto size = sizes.find(key);
    if (size == sizes.end() && sizes.size() == kMostFollowed) return true;
    if (size == sizes.end()) size = sizes.emplace(key, sizes.size()).first;
    ++rows;
    for (auto& [column, candidate] : candidates) candidate.Add(size->second, row.cells[column]);
    return true;
  });
  for (const auto& [column, candidate] : candidates) {
    if (!candidate.Splits(sizes.size(), rows)) continue;
    RejectMixed(table, column, candidate.example(),
                fmt::format("rows with the same {}", roles.size_name));
  }
}

void RejectNamedRows(const Table& table, const ColumnRoles& roles, const CurveRequest& request) {
  if (!roles.sizes_in_header || roles.seed || request.repeats != Repeats::kAuto) return;
  const RowFilter filter(table, request.conditions);
  std::map<std::string, std::map<std::size_t, std::string>> first_cells;  // By group and column.
  table.scan([&](const Row& row) {
    if (!filter.Keeps(row)) return true;
    std::string group;
    for (const std::size_t k : roles.groups) group.append(row.cells[k]).append(1, '\n');
    for (std::size_t k = 0; k < row.cells.size(); ++k) {
      if (roles.is_value[k] || !MayBeSetting(table.columns[k], row.cells[k])) continue;
      const std::string& first = first_cells[group].try_emplace(k, row.cells[k]).first->second;
      if (first != row.cells[k]) RejectMixed(table, k, first, "the rows");
    }
    return first_cells.size() < kMostFollowed;
  });
}

void NoteLabelledCurves(const Table& table, const ColumnRoles& roles, const CurveRequest& request,
                        Notes& notes) {
  constexpr std::size_t kMostCellsForLabels = 50'000;
  if (roles.sizes_in_header || !roles.groups.empty()) return;
  const RowFilter filter(table, request.conditions);
  std::map<std::size_t, std::map<std::string, std::set<std::string>>> sizes_by_label;
  std::size_t cells = 0;
  table.scan([&](const Row& row) {
    if (IsMissing(row.cells[roles.y[0]]) || !filter.Keeps(row)) return true;
    for (std::size_t k = 0; k < row.cells.size(); ++k) {
      // Where rows are only counted no size repeats, so a numeric setting would not show otherwise.
      const bool is_label = !IsMissing(row.cells[k]) && (!roles.x || !IsNumber(row.cells[k]));
      if (!is_label || k == roles.seed || roles.is_value[k]) continue;
      sizes_by_label[k][std::string(row.cells[k])].insert(roles.x ? std::string(row.cells[*roles.x])
                                                                  : std::to_string(row.place));
    }
    cells += row.cells.size();
    return cells < kMostCellsForLabels;
  });
  for (const auto& [column, labels] : sizes_by_label) {
    const auto is_curve = [](const auto& label) { return label.second.size() >= kFewestSizes; };
    if (std::ranges::count_if(labels, is_curve) < 2) continue;
    notes.push_back(fmt::format(
        "Rows with different {0} were read as one curve; group or filter by {0} to part them.",
        table.Label(column)));
    return;
  }
}

}  // namespace ratecheck::rates
