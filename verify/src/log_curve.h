// A curve on log-log axes, with the covariance of its points.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ratecheck/verify/claim.h"
#include "ratecheck/verify/curve.h"

namespace ratecheck::internal {

// One independent source of error (a seed, or a row of a table) and how far it moves a logarithm.
struct Influence {
  std::uint64_t source;
  double shift;
};

struct LogPoint {
  double size;
  double t;      // ln of what the rate is in, signed so that it grows towards the limit.
  double value;  // The mean less any floor.
  double z;      // ln of `value`, less the declared logarithmic factor.
  std::vector<Influence> influences;  // By source.
};

// Of z at two points: the sum over the sources that they share.
double Covariance(const LogPoint& a, const LogPoint& b);

struct LogCurve {
  std::vector<LogPoint> points;  // By rising t.
  double degrees_of_freedom;
  bool exact;  // No noise to speak of; all influences are then empty.
  std::vector<std::string> notes;
  bool may_round_off = false;
  bool reaches_zero = false;  // By round-off. Those sizes are left out.
  bool oscillates = false;    // Then the points are its peaks.
  double stretch = 1;         // By which every t has been multiplied.
};

// Takes logarithms of the means (never means of logarithms, which measure another quantity) and
// applies the declarations. `curve` must have passed ScreenCurve. Both throw Undecidable.
// For a rate, which can do without some sizes.
LogCurve TakeLogs(const Curve& curve, const Declarations& declared);
// For a shape, which needs each size, and each with little noise.
LogCurve TakeEveryLog(const Curve& curve);

// +1 if what the rate is in tends to infinity, -1 if to zero.
double AxisSign(const Declarations& declared);

}  // namespace ratecheck::internal
