// The quantiles behind every interval. Boost.Math stays behind this header.
#pragma once

#include <cstddef>

#include <vector>
#include "ratecheck/verify/curve.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::internal {

// A false refutation accuses someone's work, so its bounds get this share of the error rate.
inline constexpr double kShareForRefuting = 0.1;

// Clopper and Pearson's exact bounds on a probability, each wrong with chance at most `tail`.
// The counts may be fractional, for asking what more runs would show.
Interval BinomialBounds(double successes, double trials, double tail);

// The largest k with P(X < k) <= tail for X ~ Binomial(trials, probability).
std::size_t BinomialLowerRank(std::size_t trials, double probability, double tail);

// A few runs of a squared error often miss its rare large values, and then have a low mean and a
// low spread at once. Student's interval lies wholly below the truth, unless it is widened on that
// side.

// The skewness to allow for on each side of a mean. Neither is negative.
struct Skew {
  double below = 0;
  double above = 0;
};

// For each point. A table without runs shows none.
std::vector<Skew> SkewsOf(const Curve& curve);

// By which to multiply `quantile` standard errors on a side of that skewness. It is infinite where
// the runs are too few to bound the mean at all. The factor is exp(a + a^2 / 2), and infinite from
// a = 2 on, where a = skewness * min(quantile, 3.5) / (2 sqrt(runs)).
double Widening(double skewness, double quantile, double runs);

}  // namespace ratecheck::internal
