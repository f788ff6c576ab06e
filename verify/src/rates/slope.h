// Fits the limiting exponent of a curve.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/judgement.h"
#include "ratecheck/verify/statistics.h"
#include "rates/explanations.h"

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

// Fits the power of a logarithm beside a claimed exponent.

// Powers of logarithms are whole numbers or halves, so this tells each from the next.
inline constexpr double kLogPowerTolerance = 0.25;

// Nothing if too few sizes have a positive logarithm.
std::optional<LogPowerFit> FitLogPower(const SlopeAnalysis& analysis, const Rate& claim);

// Tells a geometric rate from a power law, by which plot makes the curve straighter.

// Both take the points of a geometric fit.
bool IsClearlyGeometric(const SlopeFit& fit);
bool IsRatherAPowerLaw(const SlopeFit& fit);

// Whether the sizes are a few whole numbers in a row, each of which cuts the value by a like
// factor.
bool LooksLikeLevels(const Curve& curve);

}  // namespace ratecheck::internal
