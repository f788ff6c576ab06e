// What a fitted exponent says about a claim.
#pragma once

#include <optional>

#include "slope.h"

namespace ratecheck::internal {

// The default tolerance is there for corrections that fade. These are what it does not excuse.
enum class Objection {
  kNone,
  kLogarithm,      // The data have a power of the logarithm other than the claim's.
  kOtherExponent,  // The slopes have settled beside the claimed exponent.
};

struct RateVerdict {
  Verdict verdict;
  Objection objection = Objection::kNone;
  std::optional<LogPowerFit> logarithm = {};  // If the claim names one, or the data show one.
};

// By the exponent and its tolerance alone.
Verdict VerdictOnExponent(const SlopeFit& fit, const Rate& claim);
// Whether the claim has the default tolerance, and its own exponent is ruled out.
bool SettlesBeside(const SlopeFit& fit, const Rate& claim);
RateVerdict VerdictOn(const SlopeAnalysis& analysis, const Rate& claim);

// The least stated tolerance at which the claim would hold, if any would do.
std::optional<double> LeastTolerance(const SlopeFit& fit, const Rate& claim);

// `claim` has its tolerance.
ComparisonEvidence WeighComparison(const SlopeFit& first, const SlopeFit& other,
                                   const Comparison& claim);
Interval WideDifference(const ComparisonEvidence& evidence);
Verdict VerdictOn(const ComparisonEvidence& evidence, double tolerance);

}  // namespace ratecheck::internal
