// Fits the limiting exponent of a curve.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explanations.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::internal {

struct SlopeAnalysis {
  SlopeFit fit;
  bool exact;
  std::vector<std::string> notes;
  // For the advice.
  LocalSlopes slopes;
  Explanation heaviest;
  double stretch;                    // Exponents are slopes along t times this.
  bool like_one_run = false;         // The table is exact, but scatters as one random run does.
  bool ends_at_round_off = false;    // So that no further size can show anything.
  std::optional<Advice> doubt = {};  // Set if the curve has two readings.
  bool may_be_round_off = false;     // Altogether, so that it says nothing about a falling error.
};

// Throws Undecidable for data that support no fit.
SlopeAnalysis AnalyzeSlope(const Curve& curve, const Declarations& declared,
                           const JudgeOptions& options);

}  // namespace ratecheck::internal
