// Decides in advance where single precision is safe. It fails in one way above all: an update
// smaller than half the last place of its parameter is lost, so a coordinate stalls.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "ratecheck/core/power_law.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {
namespace {

// The last place of a float, relative to its value, at its coarsest.
constexpr double kLastPlace = 0x1p-23;
// Well below the standard error of any verdict.
constexpr double kMostHarm = 1e-3;
// For a single coordinate the estimate is several times too high.
constexpr double kMostHarmToOne = 0.03;
// Products of two such numbers neither overflow nor vanish in a float.
constexpr double kLargestSafe = 1e12;

bool InSafeRange(double value) {
  return value == 0 || (std::abs(value) < kLargestSafe && std::abs(value) > 1 / kLargestSafe);
}

// Neighbouring coordinates, and what the flow without noise does to each of them.
struct Stretch {
  double count;
  double eigenvalue;
  double target;
  const Learner& learner;

  [[nodiscard]] double Weight(double sum_of_steps) const {
    if (learner.from_target) return target;
    const double start = learner.start;
    if (learner.model == Parameterization::kLinear) {
      return target + (start - target) * std::exp(-eigenvalue * sum_of_steps);
    }
    const double decay = std::exp(-2 * eigenvalue * target * sum_of_steps);
    return start == 0 ? 0 : target / (1 + (target / (start * start) - 1) * decay);
  }
  [[nodiscard]] double Risk(double sum_of_steps) const {
    return count * eigenvalue * std::pow(Weight(sum_of_steps) - target, 2);
  }
  // The share of its error that a step of size 1 takes away.
  [[nodiscard]] double Pace(double sum_of_steps) const {
    return eigenvalue * (learner.model == Parameterization::kLinear ? 1 : 2 * Weight(sum_of_steps));
  }
};

std::vector<Stretch> Stretches(const PowerLaw& law, const Learner& learner) {
  constexpr double kWidth = 0.05;
  std::vector<Stretch> stretches;
  const auto end = static_cast<double>(law.dimension) + 1;
  double i = 1;
  while (i < end) {
    stretches.push_back(
        {std::min(std::ceil(kWidth * i), end - i), law.Eigenvalue(i), law.Target(i), learner});
    i += stretches.back().count;
  }
  return stretches;
}

// The sum of the steps that rounding loses, given the step size whose updates have a deviation of
// one last place. At s places, with h = hypot(1, 2 pi s), the first Fourier term of the rounding
// error takes 2 / h^3 of the mean of a product of two Gaussians. It takes about 1 / h^1.5 of the
// mean of a squared one, which is the update as far as the coordinate makes its `own` residual.
double LostSteps(const Schedule& schedule, std::uint64_t steps, double step_of_one_place,
                 double own) {
  constexpr std::uint64_t kParts = 64;
  const std::uint64_t length = (steps + kParts - 1) / kParts;
  double lost = 0;
  for (std::uint64_t first = 1; first <= steps; first += length) {
    const std::uint64_t count = std::min(length, steps + 1 - first);
    const double step = schedule(first + count / 2);
    const double h = std::hypot(1, 2 * std::numbers::pi * step / step_of_one_place);
    const double share = 2 / std::pow(h, 3) + own / std::pow(h, 1.5);
    lost += static_cast<double>(count) * step * std::min(share, 1.0);
  }
  return lost;
}

double SumOfSteps(const Schedule& schedule, std::uint64_t steps) {
  return schedule(1) * schedule.FullSteps(steps);
}

// The estimate follows plain SGD with steps that fall. Nothing is known of any other run.
bool HasEstimate(const PowerLaw& law, std::uint64_t steps, const Learner& learner) {
  // A weight that is a difference of squares loses more digits than is estimated here.
  if (learner.model == Parameterization::kSigned || learner.power() > 2) return false;
  if (learner.model == Parameterization::kQuadratic && learner.depth == 1) return false;
  if (law.spectrum || law.signal || !law.DrawsInLanes()) return false;
  // An average may hardly differ from the start.
  if (learner.output == Output::kEma || (learner.output != Output::kLast && steps < 8))
    return false;
  return learner.rule.IsPlain() && learner.schedule.NeverRises() &&
         law.sampling.batch != kExactGradient;
}

}  // namespace

Precision SafePrecision(const PowerLaw& law, std::uint64_t steps, const Learner& learner,
                        std::size_t coordinate) {
  if (!HasEstimate(law, steps, learner)) return Precision::kDouble;
  const auto last = static_cast<double>(law.dimension);
  if (!std::ranges::all_of(std::vector{std::sqrt(law.Eigenvalue(last)), law.Target(last), law.sigma,
                                       learner.start * learner.start, learner.schedule.full_step()},
                           InSafeRange)) {
    return Precision::kDouble;
  }
  const double examples = static_cast<double>(steps) * law.sampling.batch;
  const double sum_of_steps = SumOfSteps(learner.schedule, steps);
  const std::vector<Stretch> stretches = Stretches(law, learner);
  double bias = 0;
  for (const Stretch& stretch : stretches) bias += stretch.Risk(sum_of_steps);
  const double residual = std::sqrt(law.NoiseVariance() + bias);
  // An average is summed in single precision over some hundred steps.
  const double place = learner.output == Output::kLast ? kLastPlace : 32 * kLastPlace;

  double risk = 0;
  double harm = 0;
  double seen = 0;
  for (const Stretch& stretch : stretches) {
    const double noise = residual * std::sqrt(stretch.eigenvalue / law.sampling.batch);
    const double weight = std::abs(stretch.Weight(sum_of_steps));
    const double own_bias = stretch.Risk(sum_of_steps);
    // No method gets a learned coordinate's error below the noise variance over T.
    const double learned = std::min(1.0, stretch.Pace(sum_of_steps) * sum_of_steps / 2);
    const double variance = stretch.count * law.NoiseVariance() / examples * learned * learned;
    const double rounded = stretch.count * stretch.eigenvalue * std::pow(place * weight, 2);
    double own_harm = 16 * rounded + 2 * std::sqrt(rounded * own_bias);
    const double step_of_one_place =
        kLastPlace * (learner.model == Parameterization::kLinear ? weight : 1) / noise;
    if (step_of_one_place > 0) {
      const double own = own_bias / stretch.count / (residual * residual);
      const double lost =
          std::min(sum_of_steps, LostSteps(learner.schedule, steps, step_of_one_place, own));
      own_harm += std::abs(stretch.Risk(sum_of_steps - lost) - own_bias);
      // Rounding an update of s places adds 1 / (12 s^2) to its variance.
      const double places = sum_of_steps / static_cast<double>(steps) / step_of_one_place;
      own_harm += variance * std::min(1.0, 1 / (places * places));
      // A coordinate that stalls, at about an eighth of a place, keeps that step's noise.
      if (learner.schedule(steps) < step_of_one_place)
        own_harm += stretch.count * kLastPlace / 8 * noise * weight * learned;
    }
    const bool is_read = seen < static_cast<double>(coordinate) &&
                         static_cast<double>(coordinate) <= seen + stretch.count;
    seen += stretch.count;
    if (is_read && !(own_harm < kMostHarmToOne * (own_bias + variance))) return Precision::kDouble;
    // Noise drives ln v down by (eta noise)^2 / 2 a step. Where that outweighs the signal, v may
    // underflow, and never come back.
    const double push = learner.schedule(1) * noise * noise;
    if (learner.model == Parameterization::kQuadratic &&
        push > stretch.eigenvalue * stretch.target && push * sum_of_steps > 10)
      return Precision::kDouble;
    risk += own_bias + variance;
    harm += own_harm;
  }
  return harm < kMostHarm * risk ? Precision::kSingle : Precision::kDouble;
}

Precision SafePrecision(const FeatureProblem& problem, const Training& training) {
  // An update is about step / sqrt(features) of its parameter. Each run's error is a sum of
  // rounded terms as large as the teacher's own, so it must not fall too far below that: the plain
  // average falls as (dimension / sum of steps)^2, and the other outputs can fall exponentially.
  constexpr double kMostStepsPerDimension = 100;
  if (!training.IsPlainSgd() || !training.schedule.NeverRises()) return Precision::kDouble;
  const double sum_of_steps = SumOfSteps(training.schedule, problem.samples);
  const double update =
      training.schedule(problem.samples) / std::sqrt(static_cast<double>(problem.space.features()));
  const auto dimension = static_cast<double>(std::min(problem.space.units, problem.space.inputs));
  const bool safe = training.output == Output::kAverage && InSafeRange(training.noise) &&
                    (sum_of_steps == 0 || update > 40 * kLastPlace) &&
                    sum_of_steps <= kMostStepsPerDimension * dimension;
  return safe ? Precision::kSingle : Precision::kDouble;
}

}  // namespace ratecheck::core
