// Why local slopes differ from the limiting exponent. Each cause is a Gaussian process of mean
// zero, given by the covariance that it adds to the slopes. causes.cc has their equations.
#pragma once

#include <optional>
#include <vector>

#include "rates/local_slopes.h"
#include "rates/matrix.h"

namespace ratecheck::internal {

// How likely each cause is before the data are seen, against 1 for its absence. docs/method.md says
// how these were chosen, and how they do on other data.
struct Odds {
  double fading;
  // How `fading` is shared among its rates, against 1 for the rate 1.
  double at_rate_eighth;
  double at_rate_quarter;
  double at_rate_half;
  double larger;   // Of each size of a fading correction, against the next smaller one.
  double visible;  // A correction that is smaller than this even at the first size is unlikely.
  double emerging;
  double sway;
  double transient;
  double rough_start;  // For each size at which it may end,
  double tail_power;   // times this power of the share of the range that comes after it.
};

namespace odds {
// A refinement study: an exact table of a few rows.
inline constexpr Odds kStudy = {20, 0.08, 0.2, 0.45, 0.65, 0.03, 0.01, 0, 0, 1, 0.5};
// Runs with their seeds, or the log of one run.
inline constexpr Odds kRuns = {45, 0.4, 0.08, 0.7, 0.75, 0.1, 0.03, 0.6, 3, 0.15, 2};
// Beside a logarithm whose power is sought. The constant within it is the slow correction there.
inline constexpr Odds kLogarithm = {5, 0, 0, 0.1, 0.75, 0.1, 0.005, 0, 0, 0.15, 2};

inline constexpr double kAtRateTwo = 0.3;
inline constexpr double kNoPowerLaw = 0.05;  // For each of its shapes.
inline constexpr double kWobble = 2;
inline constexpr double kLargerWobble = 0.8;
inline constexpr double kWander = 0.16;  // Times a part for each size, in causes.cc.
inline constexpr double kMemory = 2;     // For each of its sizes.
inline constexpr double kOffset = 0.04;
inline constexpr double kRoundOff = 0.3;
inline constexpr double kFinestGrid = 0.01;
// Runs have shown their own noise, which leaves less scatter to be unexplained, and are seldom
// measured against a finest grid. Those odds are so much lower for them.
inline constexpr double kAmongRuns = 0.1;
}  // namespace odds

enum class Kind {
  kNone,
  kFading,    // Corrections in powers of x^-rate, or a transient.
  kEmerging,  // A term that grows towards the limit, and will take over.
  kSway,      // A smooth bend this way and that, as a transient or a random problem makes.
  kWobble,    // Independent misses of one relative size.
  kWander,    // A random walk in t, as the checkpoints of one random run make.
  kMemory,    // Misses that one run forgets as it goes on.
  kOffset,    // A small constant in the values: a floor, or an inexact reference.
  kRoundOff,  // Independent misses of one absolute size.
};

inline bool IsOfOneRun(Kind scatter) {
  return scatter == Kind::kWander || scatter == Kind::kMemory;
}

struct Cause {
  Kind kind;
  double odds;
  SymmetricMatrix covariance;
  double rate = 0;  // For a sway, the standard deviation of its slope.
};

// An explanation of a curve takes one from each list. Each list starts with the absence of a cause.
struct Causes {
  std::vector<Cause> trends;
  std::vector<Cause> scatters;
  std::vector<Cause> offsets;
};

Causes ListCauses(const LocalSlopes& slopes, const Odds& odds);

// Of a factor log(c x)^power with an unknown c, and perhaps an unknown power. All t are positive.
SymmetricMatrix OfLogarithm(const LocalSlopes& slopes, std::optional<double> power);

}  // namespace ratecheck::internal
