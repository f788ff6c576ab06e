// The report: index.md, the papers' pages, results.json and the plots, made in memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

inline constexpr std::string_view kIndexName = "index.md";
inline constexpr std::string_view kResultsName = "results.json";

struct File {
  std::string path;  // Relative to the report's folder.
  std::string content;
};

// The plots first, then the pages and results.json, and index.md last.
[[nodiscard]] std::vector<File> RenderReport(const Results& results);

}  // namespace ratecheck::reports
