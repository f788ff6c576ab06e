#include "ratecheck/core/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "power_sum.h"

namespace ratecheck::core {
namespace {

double CheckNonNegative(std::string_view name, double value) {
  if (std::isfinite(value) && value >= 0) return value;
  throw std::invalid_argument(
      fmt::format("Schedule: {} is {}, but must be finite and not negative", name, value));
}

// After this many halvings any double is zero.
constexpr std::uint64_t kMostHalvings = 2100;

}  // namespace

Schedule::Schedule(double first_step, double decay)
    : first_step_(CheckNonNegative("the step size", first_step)),
      decay_(CheckNonNegative("the decay", decay)) {}

Schedule Schedule::Constant(double step) { return {step, 0}; }

Schedule Schedule::Polynomial(double first_step, double decay) { return {first_step, decay}; }

Schedule Schedule::TailGeometric(double first_step, std::uint64_t steps) {
  Schedule schedule = Constant(first_step);
  if (steps < 4) return schedule;
  const auto total = static_cast<double>(steps);
  const double plateau = std::ceil(total / std::log2(total));
  schedule.plateau_ = static_cast<std::uint64_t>(plateau);
  schedule.stage_ = static_cast<std::uint64_t>((total - plateau) / std::log2(total - plateau));
  return schedule;
}

Schedule Schedule::Shaped(double step, Formula shape, std::uint64_t steps) {
  Schedule schedule = Constant(step);
  schedule.shape_ = std::move(shape);
  schedule.horizon_ = static_cast<double>(steps);
  return schedule;
}

Schedule Schedule::WithWarmup(double steps) const {
  Schedule schedule = *this;
  schedule.warmup_ = CheckNonNegative("the warm-up", steps);
  return schedule;
}

double Schedule::operator()(std::uint64_t t) const {
  const auto step = static_cast<double>(t);
  return step < warmup_ ? BeforeWarmup(t) * step / warmup_ : BeforeWarmup(t);
}

double Schedule::BeforeWarmup(std::uint64_t t) const {
  if (const auto step = static_cast<double>(t); shape_) {
    const double share = (*shape_)(step, horizon_);
    return first_step_ * (step >= 1 && step <= horizon_ ? kOfSchedule.Check(step, share) : share);
  }
  if (decay_ > 0) return first_step_ * std::pow(static_cast<double>(t), -decay_);
  if (stage_ == 0 || t <= plateau_ + stage_) return first_step_;
  const std::uint64_t halvings = std::min((t - plateau_) / stage_, kMostHalvings);
  return std::ldexp(first_step_, -static_cast<int>(halvings));
}

double Schedule::FullSteps(std::uint64_t steps) const {
  if (!NeverRises()) {
    Schedule unit = *this;
    unit.first_step_ = 1;
    double sum = 0;
    for (std::uint64_t t = 1; t <= steps; ++t) sum += unit(t);
    return sum;
  }
  if (decay_ > 0) return PowerSum(decay_, 1, static_cast<double>(steps));
  if (stage_ == 0) return static_cast<double>(steps);
  std::uint64_t done = std::min(steps, plateau_ + stage_);
  auto sum = static_cast<double>(done);
  for (std::uint64_t halvings = 1; done < steps && halvings < kMostHalvings; ++halvings) {
    const std::uint64_t end = std::min(steps, plateau_ + (halvings + 1) * stage_ - 1);
    sum += std::ldexp(static_cast<double>(end - done), -static_cast<int>(halvings));
    done = end;
  }
  return sum;
}

}  // namespace ratecheck::core
