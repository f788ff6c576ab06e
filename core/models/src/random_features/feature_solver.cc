#include "ratecheck/core/feature_solver.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "dense_features.h"
#include "feature_map.h"
#include "feature_training.h"
#include "ratecheck/core/expected_covariance.h"
#include "ratecheck/core/linear_system.h"

namespace ratecheck::core {
namespace {

LongRun LongRunOf(const SolvedTraining& solved, double noise, std::size_t modes) {
  const Training& training = solved.training;
  return {.dimension = static_cast<double>(modes),
          .sigma = noise,
          .model = Parameterization::kLinear,
          .steps = solved.steps,
          .schedule = training.schedule,
          .rule = training.rule,
          .batch = static_cast<double>(training.batch),
          .output = training.output,
          .ema_decay = training.ema_decay};
}

// So many directions of the covariance, on which the teacher is zero.
Mode Directions(double count, double eigenvalue) {
  return {1, count, eigenvalue, std::sqrt(eigenvalue), 0};
}

// The features' mean lies along the largest eigenvector. A Gaussian whose mean makes up the share r
// of its mean square has the kurtosis 3 - 2 r^2.
void MarkMean(Activation activation, GivenModes& given) {
  Mode& top = *std::ranges::max_element(given.modes, {}, &Mode::eigenvalue);
  double squared_mean = 0;
  for (const HermiteParts& parts : SplitActivation(activation))
    squared_mean += parts.mean * parts.mean;
  if (top.eigenvalue > 0)
    top.kurtosis = 3 - 2 * std::pow(std::min(1.0, squared_mean / top.eigenvalue), 2);
}

// `worst` is the worst teacher's direction, if the training has that teacher.
BiasVariance SolveModes(const SolvedTraining& solved, GivenModes given, const FeatureSpace& space,
                        double worst) {
  const Training& training = solved.training;
  const auto features = static_cast<double>(space.features());
  MarkMean(space.activation, given);
  const double variance =
      SolveLinear(LongRunOf(solved, training.noise, given.modes.size()), &given);
  if (training.teacher == Teacher::kWorst) {
    // It is one of the directions, so it leaves the others.
    const auto nearest = std::ranges::min_element(
        given.modes, {}, [&](const Mode& mode) { return std::abs(mode.eigenvalue - worst); });
    nearest->count = std::max(nearest->count - 1, 0.0);
    const double kurtosis = nearest->kurtosis;
    given.modes.push_back(Directions(1, worst));
    given.modes.back().kurtosis = kurtosis;
    given.modes.back().signal = std::sqrt(worst);
  } else {
    for (Mode& mode : given.modes) mode.signal = mode.root / std::sqrt(features);
  }
  const double bias = SolveLinear(LongRunOf(solved, 0, given.modes.size()), &given);
  if (bias == kDiverged || variance == kDiverged) return {kDiverged, kDiverged};
  return {bias, variance};
}

// The two simulations turn the same draws into different, equally likely W.
Eigen::ArrayXd DrawnEigenvalues(const FeatureProblem& problem, bool fast_path, std::uint64_t seed,
                                std::uint64_t replicate) {
  const FeatureSpace& space = problem.space;
  GaussianStream weights(seed, replicate, kWeightStream);
  Matrix<double> covariance;
  if (fast_path) {
    FeatureMap<double> map(space);
    map.DrawWeights(weights);
    map.Covariance(covariance);
  } else {
    GaussianStream inputs(seed, replicate, kInputStream);
    const Split split = space.data.IsGaussian()
                            ? Split()
                            : DrawSplit(space, static_cast<Index>(problem.samples),
                                        static_cast<Index>(problem.holdout), inputs);
    covariance = DenseFeatures(space, weights).Covariance(split.holdout.inputs);
  }
  return Eigensystem<>(std::move(covariance), false).values.array().max(0);
}

// To first order in the products of W's rows, m times the covariance is
// mean^2 11' + slope^2 WW'/d + rest I (Pennington and Worah, 2017), and the eigenvalues of WW'/d
// follow the law of Marchenko and Pastur. In the angle of x = 1 + r + 2 sqrt(r) cos(angle) its
// density is 2 sin^2 / (pi x), which is periodic, so the midpoint rule converges fast.
void AddLimitBlock(const HermiteParts& parts, double units, double ratio, GivenModes& given,
                   std::vector<double>& edges) {
  constexpr int kAngles = 12;
  const auto eigenvalue = [&](double x) {
    return (parts.rest + parts.slope * parts.slope * x) / units;
  };
  given.modes.push_back(Directions(1, parts.mean * parts.mean + eigenvalue(1)));
  double at_zero = 1;  // Where m > d, and what the rule misses close to zero.
  for (int k = 0; k < kAngles; ++k) {
    const double angle = std::numbers::pi * (k + 0.5) / kAngles;
    const double x = 1 + ratio + 2 * std::sqrt(ratio) * std::cos(angle);
    const double share = 2 * std::pow(std::sin(angle), 2) / (x * kAngles);
    given.modes.push_back(Directions(share * (units - 1), eigenvalue(x)));
    at_zero -= share;
  }
  if (ratio > 1) given.modes.push_back(Directions(at_zero * (units - 1), eigenvalue(0)));
  for (const double side : {-1, 1})
    edges.push_back(eigenvalue(std::pow(1 + side * std::sqrt(ratio), 2)));
}

// What Eq. 10 leaves of a unit teacher along an eigenvector.
double MeanBias(const SolvedTraining& solved, double eigenvalue) {
  LongRun run = LongRunOf(solved, 0, 1);
  run.batch = kExactGradient;
  GivenModes one{{Directions(1, eigenvalue)}};
  one.modes[0].signal = one.modes[0].root;
  return SolveLinear(run, &one);
}

}  // namespace

void CheckSolvable(const SolvedTraining& solved) {
  if (solved.training.fit != Fit::kSgd || solved.training.start != Start::kZero)
    throw BeyondSolver("the solver needs learner=sgd and start=zero");
  CheckSolvableInEigenbasis(LongRunOf(solved, solved.training.noise, 1));
}

std::vector<BiasVariance> SolveDrawnFeatures(const FeatureProblem& problem,
                                             std::span<const SolvedTraining> trainings,
                                             std::uint64_t seed, std::uint64_t replicate) {
  std::map<bool, Eigen::ArrayXd> by_path;
  std::vector<BiasVariance> results;
  for (const SolvedTraining& solved : trainings) {
    const Training& training = solved.training;
    const bool fast_path = HasFastPath(problem.space, training);
    Eigen::ArrayXd& eigenvalues = by_path[fast_path];
    if (eigenvalues.size() == 0)
      eigenvalues = DrawnEigenvalues(problem, fast_path, seed, replicate);
    GivenModes given;
    for (const double eigenvalue : eigenvalues) given.modes.push_back(Directions(1, eigenvalue));
    const double worst = training.teacher == Teacher::kWorst
                             ? eigenvalues[WorstDirection(eigenvalues, training, problem.samples)]
                             : 0;
    results.push_back(SolveModes(solved, given, problem.space, worst));
  }
  return results;
}

BiasVariance SolveLimitFeatures(const FeatureSpace& space, const SolvedTraining& solved) {
  const auto units = static_cast<double>(space.units);
  GivenModes given;
  std::vector<double> candidates;
  for (const HermiteParts& parts : SplitActivation(space.activation))
    AddLimitBlock(parts, units, units / static_cast<double>(space.inputs), given, candidates);
  double worst = 0;
  if (solved.training.teacher == Teacher::kWorst) {
    for (const Mode& mode : given.modes) candidates.push_back(mode.eigenvalue);
    std::vector<double> biases(candidates.size());
    std::ranges::transform(candidates, biases.begin(),
                           [&](double eigenvalue) { return MeanBias(solved, eigenvalue); });
    if (std::ranges::any_of(biases, [](double bias) { return std::isnan(bias); }))
      return {kUnsolved, kUnsolved};
    worst = candidates[std::ranges::max_element(biases) - biases.begin()];
  }
  return SolveModes(solved, given, space, worst);
}

}  // namespace ratecheck::core
