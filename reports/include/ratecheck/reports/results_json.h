// results.json, the stored form of a run. docs/results.md describes it.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

inline constexpr int kResultsFormatVersion = 1;

// Says where in the document the fault is.
class MalformedResults : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[nodiscard]] std::string ToJson(const Results& results);
[[nodiscard]] Results ResultsFromJson(std::string_view text);

}  // namespace ratecheck::reports
