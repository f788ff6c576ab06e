// hyperfine runs a fast command more often, and with --ignore-failure it times runs that failed
// like any other.
#include <fmt/format.h>

#include <map>

#include "formats.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

std::string FailedCell(std::string_view code) {
  return code.empty() ? fmt::format("{}a signal ended it", kFailedCell)
                      : fmt::format("{}exit code {}", kFailedCell, code);
}

// The places of the columns that a failed run touches.
struct Timings {
  std::vector<std::pair<std::size_t, std::size_t>> codes_and_times;
  std::vector<std::size_t> summaries;
};

Timings FindTimings(const std::vector<std::string>& columns) {
  std::map<std::string, std::size_t> places;
  for (std::size_t k = 0; k < columns.size(); ++k) places[columns[k]] = k;
  Timings timings;
  for (std::size_t run = 1; places.contains(fmt::format("times.{}", run)); ++run) {
    if (const auto code = places.find(fmt::format("exit_codes.{}", run)); code != places.end())
      timings.codes_and_times.emplace_back(code->second, places[fmt::format("times.{}", run)]);
  }
  for (const char* name : {"mean", "stddev", "median", "user", "system", "min", "max"}) {
    if (places.contains(name)) timings.summaries.push_back(places[name]);
  }
  return timings;
}

}  // namespace

Table AdaptHyperfine(Table table) {
  const auto has = [&](const char* name) { return Contains(table.columns, name); };
  if (!has("times.1") || (!has("exit_codes.1") && !has("command"))) return table;
  table.has_own_run_counts = true;
  table.scan = [scan = table.scan, timings = FindTimings(table.columns)](const RowVisitor& visit) {
    return scan([&](const Row& row) {
      std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
      std::string failure;
      for (const auto& [code, time] : timings.codes_and_times) {
        if (cells[time].empty() || cells[code] == "0") continue;
        if (failure.empty()) failure = FailedCell(cells[code]);
        cells[time] = failure;
        for (const std::size_t summary : timings.summaries) cells[summary] = failure;
      }
      return visit({row.place, cells});
    });
  };
  return table;
}

}  // namespace ratecheck::rates
