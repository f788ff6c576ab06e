// The two rules that bracket a limiting exponent between the slope at the end of a curve and the
// slope that it is heading for. Slopes here are dz/dt, so taken towards the limit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "log_curve.h"
#include "ratecheck/verify/judgement.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::internal {

// Corrections to a power law are allowed for if they fade at least as fast as x^-0.25. A smaller
// value covers slower drift, but widens every interval, as its term grows hard to tell from the
// power law itself.
inline constexpr double kSlowestCorrection = 0.25;

// A change of slope per unit of t that counts as none: a tenth of the default tolerance, so that
// it would take a factor of e^10 in size to matter.
inline double NegligibleBend(double slope) { return 0.005 * std::max(1.0, std::abs(slope)); }

struct Bracket {
  double slope = 0;
  Interval interval = {};
  double guard = 0;
  std::size_t window = 0;
  // Why the interval is as wide as it is, for the advice.
  double noise = 0;                           // The part that more replicates remove.
  double drift = 0;                           // The part that only more range removes.
  double settling_rate = kSlowestCorrection;  // The drift fades as x^-settling_rate.
  double open_range_factor = 0;               // How far to extend if the interval is open.
  std::optional<double> log_power = {};
};

// For exact tables that are short or settle smoothly; nothing for any other curve.
std::optional<Bracket> BracketByLocalSlopes(const LogCurve& curve);

// For all others: least squares over the best window of last sizes.
Bracket BracketByWindow(const LogCurve& curve, int looks);

// The same with k ln t in both fits, for a curve whose t are all positive.
Bracket BracketWithLogPower(const LogCurve& curve, int looks);

}  // namespace ratecheck::internal
