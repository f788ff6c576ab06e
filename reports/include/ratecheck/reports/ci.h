// What continuous integration reads: JUnit XML, and the comparison with a baseline.
#pragma once

#include <string>

#include "ratecheck/verify/baseline.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// One test case a claim. An inconclusive one fails, and one that was not run is skipped.
[[nodiscard]] std::string ToJunit(const Results& results);

[[nodiscard]] std::string TerminalSummary(const Changes& changes);
// Short enough for a pull request.
[[nodiscard]] std::string ToMarkdown(const Changes& changes);
[[nodiscard]] std::string ToJson(const Changes& changes);

}  // namespace ratecheck::reports
