// The tables that Google Benchmark and hyperfine export.
#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"

namespace ratecheck::rates {

void AdaptGoogleBenchmark(Table& table) {
  const TableHints own{.names = {"name", "iterations", "real_time", "cpu_time"}};
  if (CountHinted(own, table.columns) < own.names.size()) return;
  const std::size_t names = IndexOf(table.columns, "name", Normalized);
  const auto cell = [columns = Mapped(table.columns, Normalized)](const Row& row,
                                                                  const char* name) {
    return Contains(columns, name) ? row.cells[IndexOf(columns, name)] : "";
  };
  const auto is_summary = [cell](const Row& row) {
    const std::string_view type = cell(row, "run type");
    return type.empty() ? "_(?:mean|median|stddev|cv|BigO|RMS)$"_re.IsIn(cell(row, "name"))
                        : type == "aggregate";
  };
  bool has_runs = false;
  table.scan([&](const Row& row) { return !(has_runs = !is_summary(row)); });
  table.scan = [=, all = table](const RowVisitor& visit) {
    LineTally skipped;
    Notes notes = all.scan([&](const Row& row) {
      if (cell(row, "error occurred") == "true") {
        RejectData(all.Where(row.place), "{} failed with '{}'; mend it, or remove its row",
                   Excerpt(row.cells[names]), Excerpt(cell(row, "error message")));
      }
      // If only summaries were reported, the means stand in for the runs, under their names.
      const bool counts = has_runs ? !is_summary(row) : row.cells[names].ends_with("_mean");
      if (counts && cell(row, "skipped") != "true" && cell(row, "error message").empty())
        return visit(row);
      skipped.Add(row.place);
      return true;
    });
    skipped.Report("Rows passed over that Google Benchmark skipped, or that sum up others", notes,
                   all.has_lines);
    return notes;
  };
  Rewrite(table, {}, [=](std::size_t, Cells& cells) {
    if (!has_runs) cells[names] = cells[names].substr(0, cells[names].rfind('_'));
  });
  AddPartsOfNames(table, names);
}

// With --ignore-failure, hyperfine times runs that failed like any other.
void AdaptHyperfine(Table& table) {
  if (!Contains(table.columns, "times.1") || !Contains(table.columns, "exit_codes.1")) return;
  std::map<std::string, std::size_t> places;
  for (std::size_t k = 0; k < table.columns.size(); ++k) places[table.columns[k]] = k;
  Rewrite(table, {}, [places, failure = std::string()](std::size_t, Cells& cells) mutable {
    failure.clear();
    for (std::size_t run = 1; places.contains(fmt::format("exit_codes.{}", run)); ++run) {
      const std::string_view code = cells[places[fmt::format("exit_codes.{}", run)]];
      const auto time = places.find(fmt::format("times.{}", run));
      if (time == places.end() || cells[time->second].empty() || code == "0") continue;
      if (failure.empty())
        failure = std::string(kFailedCell) +
                  (IsMissing(code) ? "a signal ended it" : "exit code " + std::string(code));
      cells[time->second] = failure;
      for (const char* summary : {"mean", "stddev", "median", "user", "system", "min", "max"}) {
        if (places.contains(summary)) cells[places[summary]] = failure;
      }
    }
  });
}

}  // namespace ratecheck::rates
