#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "pieces.h"
#include "power_sum.h"
#include "ratecheck/core/power_law_solver.h"

namespace ratecheck::core {
namespace {

// The end of a run forgets all but the sum of its early steps, so those go in long strides. The
// last three decades go in strides of a tenth.
constexpr double kEarlyGrowth = 3;
constexpr double kLateGrowth = 1.1;
constexpr double kLateShare = 1e-3;
// A polynomial schedule's mean over a stride stands for every step in it.
constexpr double kPolynomialGrowth = 1.03;

// After so many halvings the risk moves by little within a stage.
constexpr int kSplitStages = 12;
constexpr int kPiecesOfAStage = 4;

struct Stages {
  double plateau;  // The steps before the first halving.
  double length;   // T1.
};

Stages StagesOf(const LongSchedule& schedule) {
  if (!schedule.halves || schedule.steps < 4) return {schedule.steps, 0};
  const double h = std::ceil(schedule.steps / std::log2(schedule.steps));
  const double length = std::floor((schedule.steps - h) / std::log2(schedule.steps - h));
  return {h + length, length};
}

}  // namespace

std::vector<LongSchedule::Stretch> LongSchedule::Stretches(double until) const {
  const Stages stages = StagesOf(*this);
  const bool polynomial = !halves && decay > 0;
  const double plateau = std::min(stages.plateau, until);
  std::vector<Stretch> stretches;
  double done = 0;
  while (done < plateau) {
    const double late_growth = polynomial ? kPolynomialGrowth : kLateGrowth;
    const double growth = done * kEarlyGrowth < kLateShare * plateau ? kEarlyGrowth : late_growth;
    const double end = std::min(plateau, std::max(done + 1, std::floor(done * growth)));
    const double length = end - done;
    const double share =
        polynomial ? PowerSum(decay, done + 1, std::ceil(end)) / std::ceil(length) : 1;
    stretches.push_back({length, first_step * share});
    done = end;
  }
  for (int halvings = 1; done < until; ++halvings) {
    // Step h + 2 T1 is the first of the second halving, so the first stage is one step short.
    const double end = std::min(until, stages.plateau + halvings * stages.length - 1);
    const int pieces = halvings <= kSplitStages ? kPiecesOfAStage : 1;
    if (end > done) {
      stretches.insert(stretches.end(), pieces,
                       {(end - done) / pieces, std::ldexp(first_step, -halvings)});
    }
    done = end;
  }
  return stretches;
}

double LongSchedule::FullSteps() const {
  LongSchedule unit = *this;
  unit.first_step = 1;
  double sum = 0;
  if (formula || warmup > 0) {
    const StepSizes sizes(unit);
    const auto points = Condense(steps, {[&](double t) { return std::vector{sizes(t)}; },
                                         [&](double t) { return sizes.Branches(t); },
                                         [&](const Range& t) { return sizes.MayHideDetail(t); }});
    if (!points) return std::numeric_limits<double>::quiet_NaN();
    for (const auto& [t, weight] : *points) sum += weight * sizes(t);
    return sum;
  }
  for (const Stretch& stretch : unit.Stretches(steps)) sum += stretch.steps * stretch.size;
  return sum;
}

Schedule LongSchedule::ToSchedule() const {
  const auto count = static_cast<std::uint64_t>(steps);
  if (formula) return Schedule::Shaped(first_step, *formula, count).WithWarmup(warmup);
  return (halves ? Schedule::TailGeometric(first_step, count)
                 : Schedule::Polynomial(first_step, decay))
      .WithWarmup(warmup);
}

StepSizes::StepSizes(LongSchedule schedule)
    : schedule_(std::move(schedule)),
      plateau_(StagesOf(schedule_).plateau),
      stage_(StagesOf(schedule_).length) {}

double StepSizes::Halvings(double t) const {
  return stage_ == 0 || t <= plateau_ ? 0 : std::floor((t - plateau_) / stage_) + 1;
}

double StepSizes::operator()(double t) const {
  const double size = schedule_.first_step * (t < schedule_.warmup ? t / schedule_.warmup : 1);
  if (schedule_.formula) {
    const double share = (*schedule_.formula)(t, schedule_.steps);
    return size * (t <= schedule_.steps ? kOfSchedule.Check(t, share) : share);
  }
  if (schedule_.halves) return std::ldexp(size, -static_cast<int>(Halvings(t)));
  return schedule_.decay == 0 ? size : size * std::pow(t, -schedule_.decay);
}

Range StepSizes::Bounds(const Range& steps) const {
  const auto warmth = [&](double t) { return t < schedule_.warmup ? t / schedule_.warmup : 1; };
  if (!schedule_.formula) {
    // It never rises but for the warm-up.
    const double ratio = warmth(steps.high) / warmth(steps.low);
    return {(*this)(steps.high) / ratio, (*this)(steps.low) * ratio};
  }
  const Script& script = schedule_.formula->script();
  const Range share = BoundsOf(script, {steps, Range{schedule_.steps}})[script.result];
  return {schedule_.first_step * warmth(steps.low) * std::max(share.low, 0.0),
          schedule_.first_step * warmth(steps.high) * share.high};
}

bool StepSizes::MayHideDetail(const Range& steps) const {
  return schedule_.formula &&
         core::MayHideDetail(schedule_.formula->script(), kByStep, steps, [&](const Range& t) {
           return std::vector{t, Range{schedule_.steps}};
         });
}

std::vector<double> StepSizes::Branches(double t) const {
  std::vector<double> branches;
  if (schedule_.formula) branches = schedule_.formula->Branches(t, schedule_.steps);
  branches.insert(branches.end(), {Halvings(t), t < schedule_.warmup ? 1.0 : 0.0});
  return branches;
}

}  // namespace ratecheck::core
