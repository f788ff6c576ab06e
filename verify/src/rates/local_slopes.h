// The slopes between neighbouring sizes, which are all that a rate is judged by.
#pragma once

#include <cstddef>
#include <vector>

#include "curves/log_curve.h"
#include "rates/matrix.h"

namespace ratecheck::internal {

// The share of the weight that lies beyond each end of an exponent's interval.
inline constexpr double kBeyondInterval = 0.05;

// One end of a step.
struct Knot {
  double back;   // How far before the last size it lies, in t.
  double value;  // In units of the last value.
};

struct Step {
  Knot near;  // The end towards the limit.
  Knot far;
  double slope;  // dz/dt, so taken towards the limit.

  [[nodiscard]] double gap() const { return far.back - near.back; }
};

struct LocalSlopes {
  std::vector<Step> steps;  // From the limit backwards, so that every tail is a leading block.
  SymmetricMatrix noise;    // The covariance of the slopes that the runs give.
  bool of_runs;             // Otherwise the table is exact.
  double widening = 1;      // Of every spread, since the noise is itself an estimate.
  double last_t = 0;
  bool near_round_off = false;  // The last value is small enough for round-off to show in it.

  // A refinement study has few rows. A longer exact table is the log of a run.
  [[nodiscard]] bool IsStudy() const {
    constexpr std::size_t kMostSteps = 12;
    return !of_runs && steps.size() <= kMostSteps;
  }

  // What a term `of_knot` in z adds to each slope.
  template <typename Function>
  [[nodiscard]] Vector Shape(Function of_knot) const {
    Vector shape;
    shape.reserve(steps.size());
    for (const Step& step : steps) {
      shape.push_back((of_knot(step.near) - of_knot(step.far)) / step.gap());
    }
    return shape;
  }
};

// The widening is such that, if noise were all, the interval would be Student's, and leave 4% on
// each side for all looks together.
LocalSlopes Differentiate(const LogCurve& curve, int looks);

// The slopes that the true errors have if the values are errors against a finest grid, so
// C (h^p - h_finest^p). Each step gets the p that gives its slope.
struct FinestGridReading {
  LocalSlopes slopes;   // As far back as such a p exists.
  Vector log_jacobian;  // Of each new slope by the measured one.
};
// The finest grid lies so many `refinements` beyond the last size.
FinestGridReading AgainstFinestGrid(const LocalSlopes& measured, int refinements);

struct SlopeNoise {
  SymmetricMatrix covariance;  // From the last slope backwards.
  double degrees_of_freedom;   // Of its level, which is pooled over the sizes.
};

SlopeNoise NoiseOfSlopes(const LogCurve& curve);

}  // namespace ratecheck::internal
