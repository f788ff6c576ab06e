// Step sizes as a function of the step number. None of them ever rises.
#pragma once

#include <cstdint>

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

  // The size of step t, counted from 1.
  [[nodiscard]] double operator()(std::uint64_t t) const;

  // The sum of the first `steps` step sizes over the first one: how many full steps they are worth.
  [[nodiscard]] double FullSteps(std::uint64_t steps) const;

 private:
  Schedule(double first_step, double decay);

  double first_step_;
  double decay_;
  std::uint64_t plateau_ = 0;  // h.
  std::uint64_t stage_ = 0;    // T1, or 0 if the step is never halved.
};

}  // namespace ratecheck::core
