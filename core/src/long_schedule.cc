#include <algorithm>
#include <cmath>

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
  for (const Stretch& stretch : unit.Stretches(steps)) sum += stretch.steps * stretch.size;
  return sum;
}

}  // namespace ratecheck::core
