// The expected risk of SGD on the power-law problem without running it, for sizes far past 64 bits.
#pragma once

#include <stdexcept>
#include <vector>

#include "ratecheck/core/power_law.h"

namespace ratecheck::core {

// Schedule for a horizon that is a real number.
struct LongSchedule {
  // So many steps of one size.
  struct Stretch {
    double steps;
    double size;
  };

  double steps = 1000;
  double first_step = 0.05;
  double decay = 0;     // Steps fall as t^-decay,
  bool halves = false;  // or else as Schedule::TailGeometric has them.

  // The first `until` steps, in stretches short enough for the risk to change smoothly over each.
  // A polynomial schedule is replaced by its mean over each.
  [[nodiscard]] std::vector<Stretch> Stretches(double until) const;
  [[nodiscard]] double FullSteps() const;  // As in Schedule.
};

// PowerLaw and Learner with real sizes. The output is the last iterate.
struct LongRun {
  double alpha = 2;
  double beta = 2;
  double dimension = 1;
  double sigma = 1;
  Parameterization model = Parameterization::kQuadratic;  // Not kSigned.
  double start = 0;
  bool from_target = false;
  LongSchedule schedule = {};
  double until = schedule.steps;  // The step after which the risk is taken.

  [[nodiscard]] double Tail() const;
};

// Says which condition a run breaks, and by how much.
class BeyondSolver : public std::domain_error {
 public:
  using std::domain_error::domain_error;
};

// Throws BeyondSolver where the steps are too large for the solver to agree with simulation.
void CheckSolvable(const LongRun& run);

// The expected excess risk less the tail. For the linear model that is the exact recursion of the
// second moments, step by step up to kMostExactUpdates and in stretches beyond. For the quadratic
// model it is the mean flow with the variance round it. Throws BeyondSolver.
[[nodiscard]] double SolveReducibleRisk(const LongRun& run);

// Steps times coordinates: about a tenth of a second.
inline constexpr double kMostExactUpdates = 1e8;

}  // namespace ratecheck::core
