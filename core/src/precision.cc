// Decides in advance where single precision is safe. It fails in one way above all: an update
// smaller than half the last place of its parameter is lost, so a coordinate stalls.
#include <algorithm>
#include <cmath>
#include <vector>

#include "ratecheck/core/power_law.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {
namespace {

// The last place of a float, relative to its value.
constexpr double kLastPlace = 0x1p-24;
// Updates are products of two Gaussians, so many are far below their deviation. Rounding starts to
// bias them while that is still several last places.
constexpr double kLeastUpdate = 8 * kLastPlace;
// Well below the standard error of any verdict.
constexpr double kMostHarm = 1e-3;
// Products of two such numbers neither overflow nor vanish in a float.
constexpr double kLargestSafe = 1e12;

bool InSafeRange(double value) {
  return value == 0 || (std::abs(value) < kLargestSafe && std::abs(value) > 1 / kLargestSafe);
}

// Neighbouring coordinates, and what the flow without noise does to each of them.
struct Stretch {
  double count;
  double eigenvalue;
  double weight;  // At the end of the run.
  double risk_before;
  double risk_after;
};

std::vector<Stretch> FollowMeanFlow(const PowerLaw& law, const Learner& learner,
                                    double sum_of_steps) {
  constexpr double kWidth = 0.05;
  std::vector<Stretch> stretches;
  const auto end = static_cast<double>(law.dimension) + 1;
  for (double i = 1; i < end;) {
    const double count = std::min(std::ceil(kWidth * i), end - i);
    const double eigenvalue = law.Eigenvalue(i);
    const double target = law.Target(i);
    double start = learner.start;
    double weight = target + (start - target) * std::exp(-eigenvalue * sum_of_steps);
    if (learner.model == Parameterization::kQuadratic) {
      start *= start;
      const double decay = std::exp(-2 * eigenvalue * target * sum_of_steps);
      weight = start == 0 ? 0 : target / (1 + (target / start - 1) * decay);
    }
    stretches.push_back({count, eigenvalue, weight, eigenvalue * std::pow(start - target, 2),
                         eigenvalue * std::pow(weight - target, 2)});
    i += count;
  }
  return stretches;
}

}  // namespace

Precision SafePrecision(const PowerLaw& law, std::uint64_t steps, const Learner& learner) {
  const auto last = static_cast<double>(law.dimension);
  if (!std::ranges::all_of(std::vector{std::sqrt(law.Eigenvalue(last)), law.Target(last), law.sigma,
                                       learner.start * learner.start, learner.schedule(1)},
                           InSafeRange)) {
    return Precision::kDouble;
  }
  const auto total = static_cast<double>(steps);
  const double sum_of_steps = learner.schedule(1) * learner.schedule.FullSteps(steps);
  const std::vector<Stretch> stretches = FollowMeanFlow(law, learner, sum_of_steps);

  // No method gets a learned coordinate's error below the noise variance over T.
  double risk = law.Tail();
  for (const Stretch& stretch : stretches) {
    const bool learned = stretch.risk_after < stretch.risk_before / 2;
    risk += stretch.count * (stretch.risk_after + (learned ? law.NoiseVariance() / total : 0));
  }
  const double residual = std::sqrt(law.sigma * law.sigma + risk);

  // The rounding of the prediction, and then of each coordinate's updates.
  double harm = kLeastUpdate * kLeastUpdate;
  for (const Stretch& stretch : stretches) {
    const double deviation = std::sqrt(stretch.eigenvalue);
    const double size =
        learner.model == Parameterization::kQuadratic ? 1 : std::abs(stretch.weight);
    const double stalling_step = kLeastUpdate * size / (residual * deviation);
    const double gain = std::abs(stretch.risk_before - stretch.risk_after);
    // Stalling late freezes the noise of that step size. Stalling throughout loses what is learned.
    const double frozen_noise = kLastPlace / 4 * residual * deviation * std::abs(stretch.weight);
    if (sum_of_steps / total < stalling_step) {
      harm += stretch.count * gain;
    } else if (learner.schedule(steps) < stalling_step) {
      harm += stretch.count * frozen_noise * gain / std::max(gain, stretch.risk_before);
    }
  }
  return harm <= kMostHarm * risk ? Precision::kSingle : Precision::kDouble;
}

Precision SafePrecision(const FeatureProblem& problem, const Training& training) {
  // An update is about step / sqrt(features) of its parameter. Each run's error is a sum of
  // rounded terms as large as the teacher's own, so it must not fall too far below that: the plain
  // average falls as (dimension / sum of steps)^2, and the other outputs can fall exponentially.
  constexpr double kMostStepsPerDimension = 100;
  const double sum_of_steps = training.schedule(1) * training.schedule.FullSteps(problem.samples);
  const double update =
      training.schedule(problem.samples) / std::sqrt(static_cast<double>(problem.space.features()));
  const auto dimension = static_cast<double>(std::min(problem.space.units, problem.space.inputs));
  const bool safe = training.output == Output::kAverage && InSafeRange(training.noise) &&
                    (sum_of_steps == 0 || update > 10 * kLeastUpdate) &&
                    sum_of_steps <= kMostStepsPerDimension * dimension;
  return safe ? Precision::kSingle : Precision::kDouble;
}

}  // namespace ratecheck::core
