// With --ignore-failure, hyperfine times runs that failed like any other.

#include <map>

#include "formats.h"

namespace ratecheck::rates {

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
