// The expected risk of a run on the power-law problem without running it, for sizes far past 64
// bits.
#pragma once

#include <limits>
#include <optional>
#include <stdexcept>
#include <vector>

#include "ratecheck/core/power_law.h"

namespace ratecheck::core {

struct Range;

// Schedule for a horizon that is a real number.
struct LongSchedule {
  // So many steps of one size.
  struct Stretch {
    double steps;
    double size;
  };

  double steps = 1000;
  double first_step = 0.05;
  double decay = 0;                     // Steps fall as t^-decay,
  bool halves = false;                  // or else as Schedule::TailGeometric has them,
  std::optional<Formula> formula = {};  // or else as this has them, in t and T.
  double warmup = 0;

  // Without a formula or a warm-up: the first `until` steps, in stretches short enough for the risk
  // to change smoothly over each. A polynomial schedule is replaced by its mean over each.
  [[nodiscard]] std::vector<Stretch> Stretches(double until) const;
  [[nodiscard]] double FullSteps() const;     // As in Schedule.
  [[nodiscard]] Schedule ToSchedule() const;  // For a whole number of steps.
};

// A LongSchedule as a function of t, also between whole numbers.
class StepSizes {
 public:
  explicit StepSizes(LongSchedule schedule);

  [[nodiscard]] double operator()(double t) const;
  [[nodiscard]] std::vector<double> Branches(double t) const;  // As in Formula.
  // Over the steps in a range.
  [[nodiscard]] Range Bounds(const Range& steps) const;
  [[nodiscard]] bool MayHideDetail(const Range& steps) const;

 private:
  [[nodiscard]] double Halvings(double t) const;

  LongSchedule schedule_;
  double plateau_;  // The steps before the first halving.
  double stage_;
};

// PowerLaw and Learner with real sizes.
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
