// The expected risk of a run on the power-law problem without running it, for sizes far past 64
// bits.
#pragma once

#include <limits>
#include <optional>
#include <stdexcept>

#include "ratecheck/core/power_law_problem.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::core {

// PowerLaw and Learner with real sizes.
struct LongRun {
  double alpha = 2;
  double beta = 2;
  double dimension = 1;
  double sigma = 1;
  Parameterization model = Parameterization::kQuadratic;  // Not kSigned.
  double start = 0;
  bool from_target = false;
  double steps = 1000;
  Schedule schedule = Schedule::Constant(0.05);
  double until = steps;  // The step after which the risk is taken.
  Rule rule = {};
  double batch = 1;
  Output output = Output::kLast;  // Any other needs `until` to be the last step.
  double ema_decay = kDefaultEmaDecay;
  std::optional<Formula> spectrum = {};
  std::optional<Formula> signal = {};
  bool one_hot = false;

  [[nodiscard]] PowerLaw Law() const;  // But for its dimension and noise.
  [[nodiscard]] double Tail() const;
};

// Says which condition a run breaks, and by how much.
class BeyondSolver : public std::domain_error {
 public:
  using std::domain_error::domain_error;
};

// Throws BeyondSolver for a rule that is not linear, and where the quadratic model's steps are too
// large for its solver to agree with simulation.
void CheckSolvable(const LongRun& run);

// The result of a solver that its own check of its error does not bear out.
inline constexpr double kUnsolved = std::numeric_limits<double>::quiet_NaN();

// The expected excess risk less the tail, or kDiverged or kUnsolved. For the linear model that is
// the exact recursion of the second moments, step by step up to kMostExactUpdates and in strides
// beyond. For the quadratic model it is the mean flow with the variance round it. Throws
// BeyondSolver.
[[nodiscard]] double SolveReducibleRisk(const LongRun& run);

// Steps times coordinates, for plain SGD: about a tenth of a second.
inline constexpr double kMostExactUpdates = 1e8;

}  // namespace ratecheck::core
