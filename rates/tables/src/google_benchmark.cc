#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

// The summary that a row is, such as "mean", or nothing for a run.
std::string_view SummaryOf(std::string_view name) {
  for (const std::string_view summary : {"mean", "median", "stddev", "cv", "BigO", "RMS"}) {
    if (name.size() > summary.size() && name.ends_with(summary) &&
        name[name.size() - summary.size() - 1] == '_')
      return summary;
  }
  return "";
}

double Seconds(std::string_view unit) { return SecondsIn(unit).value_or(1e-9); }

class BenchmarkRows {
 public:
  explicit BenchmarkRows(Table table) : table_(std::move(table)) {
    table_.scan([&](const Row& row) {
      if (unit_.empty()) unit_ = Cell(row, "time_unit");
      has_runs_ = has_runs_ || !IsSummary(row);
      return true;
    });
  }

  Notes Scan(const RowVisitor& visit) const {
    LineTally summaries;
    Notes notes = table_.scan([&](const Row& row) {
      // If only summaries were reported, the means stand in for the runs.
      if (IsSummary(row) && (has_runs_ || SummaryOf(Cell(row, "name")) != "mean")) {
        summaries.Add(row.place);
        return true;
      }
      if (Cell(row, "error_occurred") == "true") {
        RejectData(table_.Where(row.place), "{} failed with '{}'; mend it, or remove its row",
                   Excerpt(Cell(row, "name")), Excerpt(Cell(row, "error_message")));
      }
      const std::vector<std::string> texts = InOneUnit(row);
      const std::vector<std::string_view> cells(texts.begin(), texts.end());
      return visit({row.place, cells});
    });
    summaries.Report("Google Benchmark's summary rows skipped", notes, table_.has_lines);
    return notes;
  }

 private:
  [[nodiscard]] std::string_view Cell(const Row& row, std::string_view column) const {
    const auto found = std::ranges::find(table_.columns, column, Lowered);
    return found == table_.columns.end() ? "" : row.cells[found - table_.columns.begin()];
  }

  static std::string Lowered(const std::string& name) {
    std::string plain = Normalized(name);
    std::ranges::replace(plain, ' ', '_');
    return plain;
  }

  [[nodiscard]] bool IsSummary(const Row& row) const {
    const std::string_view type = Cell(row, "run_type");
    return type.empty() ? !SummaryOf(Cell(row, "name")).empty() : type == "aggregate";
  }

  [[nodiscard]] std::vector<std::string> InOneUnit(const Row& row) const {
    std::vector<std::string> texts(row.cells.begin(), row.cells.end());
    // Where means stand in for the runs, they get the runs' names.
    for (std::string& text : texts) {
      if (text == Cell(row, "name") && SummaryOf(text) == "mean") text.resize(text.rfind('_'));
    }
    const double scale = Seconds(Cell(row, "time_unit")) / Seconds(unit_);
    for (std::size_t k = 0; scale != 1 && k < texts.size(); ++k) {
      const std::string name = Lowered(table_.columns[k]);
      const Readings time = ReadingsOf(texts[k]);
      if (name == "time_unit") texts[k] = unit_;
      if ((name == "real_time" || name == "cpu_time") && (time.with_point || time.with_comma))
        texts[k] =
            fmt::format("{:e}", scale * time.with_point.value_or(time.with_comma.value_or(0)));
    }
    return texts;
  }

  Table table_;
  std::string unit_;
  bool has_runs_ = false;
};

}  // namespace

Table AdaptGoogleBenchmark(Table table) {
  const TableHints own{.names = {"name", "iterations", "real_time", "cpu_time"}};
  if (CountHinted(own, table.columns) < own.names.size()) return table;
  const auto rows = std::make_shared<const BenchmarkRows>(table);
  table.scan = [rows](const RowVisitor& visit) { return rows->Scan(visit); };
  const std::size_t names = IndexOf(table.columns, "name", Normalized);
  return WithPartsOfNames(std::move(table), names);
}

}  // namespace ratecheck::rates
