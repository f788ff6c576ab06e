// Fits the limiting exponent of a curve, and decides what an interval says about a claim.
#pragma once

#include <string>
#include <vector>

#include "bracket.h"
#include "ratecheck/verify/judge.h"

namespace ratecheck::internal {

struct SlopeAnalysis {
  SlopeFit fit;     // As an exponent of the size or clock.
  Bracket bracket;  // The same along t, with the reasons for its width.
  bool exact;
  std::vector<std::string> notes;
};

// Throws Undecidable for data that support no fit.
SlopeAnalysis AnalyzeSlope(const Curve& curve, const Declarations& declared,
                           const JudgeOptions& options);

// Throws std::invalid_argument for declarations that contradict themselves.
void CheckDeclarations(const Declarations& declared);

// What would narrow the interval enough to decide a claim with this tolerance.
Advice AdviseOnSlope(const Curve& curve, const SlopeAnalysis& analysis, double tolerance);

}  // namespace ratecheck::internal
