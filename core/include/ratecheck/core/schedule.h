// Step sizes as a function of the step number.
#pragma once

#include <cstdint>
#include <optional>

#include "ratecheck/core/formula.h"

namespace ratecheck::core {

class Schedule {
 public:
  [[nodiscard]] static Schedule Constant(double step);
  // first_step * t^-decay, with decay >= 0.
  [[nodiscard]] static Schedule Polynomial(double first_step, double decay);
  // Section 3.4 of the quadratic paper, for a run of T steps. With h = ceil(T / log2 T) and
  // T1 = floor((T - h) / log2(T - h)), the step is first_step up to t = h + T1 and
  // first_step / 2^floor((t - h) / T1) after that. Below T = 4 there is no T1, and no decay.
  [[nodiscard]] static Schedule TailGeometric(double first_step, std::uint64_t steps);
  // step * shape(t, T), for a run of T steps.
  [[nodiscard]] static Schedule Shaped(double step, Formula shape, std::uint64_t steps);

  // The same times min(1, t / steps).
  [[nodiscard]] Schedule WithWarmup(double steps) const;

  // The size of step t, counted from 1. Throws BadValue where a shape is negative or not finite.
  [[nodiscard]] double operator()(std::uint64_t t) const;

  // What the shape and the warm-up multiply.
  [[nodiscard]] double full_step() const { return first_step_; }
  // False where that is not known.
  [[nodiscard]] bool NeverRises() const { return !shape_ && warmup_ == 0; }

  // The sum of the first `steps` step sizes over the full one: how many full steps they are worth.
  // With a shape or a warm-up it takes a time in proportion to `steps`.
  [[nodiscard]] double FullSteps(std::uint64_t steps) const;

 private:
  Schedule(double first_step, double decay);

  [[nodiscard]] double BeforeWarmup(std::uint64_t t) const;

  double first_step_;
  double decay_;
  std::uint64_t plateau_ = 0;  // h.
  std::uint64_t stage_ = 0;    // T1, or 0 if the step is never halved.
  std::optional<Formula> shape_;
  double horizon_ = 0;
  double warmup_ = 0;
};

}  // namespace ratecheck::core
