#include "ratecheck/scaling/runs_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "ratecheck/input/errors.h"
#include "ratecheck/tables/columns.h"
#include "ratecheck/tables/table.h"

namespace ratecheck::rates {
namespace {

// The bootstrap refits all of them a thousand times.
constexpr std::size_t kMostRuns = 10'000;

double Positive(const Table& table, const Row& row, std::size_t column) {
  const std::optional<double> number = table.Number(row, column);
  if (number > 0.0 && std::isfinite(*number)) return *number;
  RejectData(
      table.Where(row.place),
      "{} is '{}', but must be a positive number; mend it, or leave the row out with --where",
      table.Label(column), Excerpt(row.cells[column]));
}

// A column of a few labels, such as an architecture's, may part the runs into different laws.
void NoteLabels(const Table& table, const RowFilter& filter, Notes& notes) {
  constexpr std::size_t kMostLabels = 4;
  std::vector<std::set<std::string>> labels(table.columns.size());
  std::size_t rows = 0;
  table.scan([&](const Row& row) {
    if (!filter.Keeps(row)) return true;
    for (std::size_t k = 0; k < labels.size(); ++k) {
      if (labels[k].size() <= kMostLabels && !IsMissing(row.cells[k]) && !IsNumber(row.cells[k]))
        labels[k].emplace(row.cells[k]);
    }
    return ++rows < kMostRuns;
  });
  for (std::size_t k = 0; k < labels.size(); ++k) {
    if (labels[k].size() > 1 && labels[k].size() <= kMostLabels)
      notes.push_back(fmt::format(
          "Runs with different {} were fitted together; --where parts them.", table.Label(k)));
  }
}

}  // namespace

Runs ReadRuns(const RunsRequest& request) {
  const std::vector<std::string> wanted = {
      request.size, request.tokens.empty() ? request.compute : request.tokens, request.loss};
  const Table table = ReadTable(
      request.file,
      {.names = wanted, .decimal = request.table.decimal, .encoding = request.table.encoding});
  Runs runs{table.name, {}, {}, {}};
  std::vector<std::size_t> columns;
  for (const std::string& name : wanted) {
    const std::size_t column = FindColumn(table, name);
    if (Contains(columns, column))
      RejectData(table.name, "{} is named twice; name three columns", table.Label(column));
    columns.push_back(column);
    runs.names.push_back(table.Label(column));
  }
  const RowFilter filter(table, request.table.conditions);
  LineTally incomplete;
  runs.notes = table.scan([&](const Row& row) {
    if (!filter.Keeps(row)) return true;
    if (std::ranges::any_of(columns, [&](std::size_t k) { return IsMissing(row.cells[k]); }) ||
        std::ranges::none_of(columns, [&](std::size_t k) { return IsNumber(row.cells[k]); })) {
      incomplete.Add(row.place);
      return true;
    }
    if (runs.points.size() == kMostRuns)
      RejectData(table.name,
                 "it has more than the limit of {} runs; keep the last row of each, or use --where",
                 kMostRuns);
    runs.points.push_back({{Positive(table, row, columns[0]), Positive(table, row, columns[1])},
                           Positive(table, row, columns[2])});
    return true;
  });
  incomplete.Report("Rows skipped that lack a number", runs.notes, table.has_lines);
  if (runs.points.empty()) filter.RejectIfNothingMeets();
  NoteLabels(table, filter, runs.notes);
  std::ranges::sort(runs.points, {},
                    [](const LawPoint& p) { return std::tuple(p.value, p.sizes); });
  if (request.drop_highest > 0) {
    runs.notes.push_back(fmt::format("The {} highest of {} losses were left out, as asked.",
                                     request.drop_highest, runs.points.size()));
    runs.points.resize(runs.points.size() - std::min(request.drop_highest, runs.points.size()));
  }
  return runs;
}

}  // namespace ratecheck::rates
