// Step sizes as a function of the step number.
#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include "ratecheck/core/formula.h"

namespace ratecheck::core {

struct Range;

class Schedule {
 public:
  // Loops count in integers. Solvers go past 64 bits, and look between whole numbers.
  struct Steps {
    template <typename Number>
      requires std::is_arithmetic_v<Number>
    Steps(Number number) : count(static_cast<double>(number)) {}

    double count;
  };

  [[nodiscard]] static Schedule Constant(double step);
  // first_step * t^-decay, with decay >= 0.
  [[nodiscard]] static Schedule Polynomial(double first_step, double decay);
  // Section 3.4 of the quadratic paper, for a run of T steps. With h = ceil(T / log2 T) and
  // T1 = floor((T - h) / log2(T - h)), the step is first_step up to t = h + T1 and
  // first_step / 2^floor((t - h) / T1) after that. Below T = 4 there is no T1, and no decay.
  [[nodiscard]] static Schedule TailGeometric(double first_step, Steps steps);
  // step * shape(t, T), for a run of T steps.
  [[nodiscard]] static Schedule Shaped(double step, Formula shape, Steps steps);

  // The same times min(1, t / steps).
  [[nodiscard]] Schedule WithWarmup(double steps) const;

  // The size of step t, counted from 1. Throws BadValue where a shape is negative or not finite.
  [[nodiscard]] double operator()(Steps t) const { return first_step_ * Share(t.count); }

  // The sum of the first `steps` step sizes over the full one: how many full steps they are worth.
  // With a shape or a warm-up it comes from quadrature, and is NaN if they turn too often for that.
  [[nodiscard]] double FullSteps(Steps steps) const;

  // What the shape and the warm-up multiply.
  [[nodiscard]] double full_step() const { return first_step_; }
  [[nodiscard]] double decay() const { return decay_; }
  [[nodiscard]] const std::optional<Formula>& shape() const { return shape_; }
  // The last step that is halved at most so many times. Infinite if none is halved.
  [[nodiscard]] double EndOfStage(int halvings) const;
  // False where that is not known.
  [[nodiscard]] bool NeverRises() const { return !shape_ && warmup_ == 0; }

  // For solvers, as in Formula and in bounds.h.
  [[nodiscard]] std::vector<double> Branches(double t) const;
  [[nodiscard]] Range Bounds(const Range& steps) const;
  [[nodiscard]] bool MayHideDetail(const Range& steps) const;

 private:
  Schedule(double first_step, double decay);

  [[nodiscard]] double Share(double t) const;  // Of the full step.
  [[nodiscard]] double Warmup(double t) const { return t < warmup_ ? t / warmup_ : 1; }
  [[nodiscard]] double Halvings(double t) const;

  double first_step_;
  double decay_;
  double plateau_ = 0;  // h + T1.
  double stage_ = 0;    // T1, or 0 if the step is never halved.
  std::optional<Formula> shape_;
  double horizon_ = 0;
  double warmup_ = 0;
};

}  // namespace ratecheck::core
