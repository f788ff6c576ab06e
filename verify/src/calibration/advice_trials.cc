#include "calibration/calibration_trials.h"

#include <array>
#include <cmath>
#include <string>

#include "ratecheck/verify/judge.h"

namespace ratecheck::internal {
namespace {

constexpr double kFourInFive = 80;

struct Study {
  std::string name;
  std::function<Algorithm(Bits&)> draw;
  Sizes sizes;
  std::size_t runs;
  std::optional<double> tolerance = {};
};

// In the same ratio, to at least `factor` times the last.
Sizes Extended(Sizes sizes, double factor) {
  const double last = factor * sizes.back();
  const double ratio = sizes.back() / sizes[sizes.size() - 2];
  while (sizes.back() < last) sizes.push_back(std::min(std::round(ratio * sizes.back()), last));
  return sizes;
}

// The advice asks for at most three times the runs that are needed if a third of them falls short.
std::vector<CalibrationTarget> FollowOnRates(const Study& study, std::size_t curves, Bits& bits) {
  double advised = 0;
  double passes = 0;
  double passes_with_a_third = 0;
  for (std::size_t trial = 0; trial < (curves + 4) / 5; ++trial) {
    const Algorithm algorithm = study.draw(bits);
    const auto judge = [&](const Sizes& sizes, double runs) {
      return Judge(algorithm.run(bits, sizes, static_cast<std::size_t>(std::ceil(runs))),
                   Rate{Order::kTheta, algorithm.exponent, study.tolerance});
    };
    const Judgement first = judge(study.sizes, static_cast<double>(study.runs));
    if (first.verdict != Verdict::kInconclusive) continue;
    const Sizes sizes = Extended(study.sizes, first.advice.range_factor);
    const double runs = static_cast<double>(study.runs) * first.advice.replicate_factor;
    advised += 1;
    passes += judge(sizes, runs).holds() ? 1 : 0;
    passes_with_a_third += judge(sizes, runs / 3).holds() ? 1 : 0;
  }
  const double scale = 100 / std::max(advised, 1.0);
  return {{"passes after its advice, " + study.name, scale * passes, kFourInFive, false},
          {"the same with a third of those runs", scale * passes_with_a_third, kFourInFive, true}};
}

std::vector<CalibrationTarget> FollowOnAnEquality(std::size_t curves, Bits& bits) {
  // Each trial takes some hundred thousand runs.
  const std::size_t trials = (curves + 19) / 20;
  std::normal_distribution<double> normal;
  const auto judge = [&](std::size_t count) {
    std::vector<Replicate> runs;
    for (const double size : {1, 2, 3, 4, 5}) {
      for (std::uint64_t seed = 0; seed < count; ++seed) {
        runs.push_back({size, seed, std::pow(normal(bits), 2)});
      }
    }
    return Judge(Curve::FromRuns(std::move(runs)), Value{.target = 1});
  };
  double passes = 0;
  for (std::size_t i = 0; i < trials; ++i) {
    const std::size_t runs = std::array{8, 32, 256}[i % 3];
    const auto factor = static_cast<std::size_t>(judge(runs).advice.replicate_factor);
    passes += judge(runs * factor).holds() ? 1 : 0;
  }
  return {{"passes, χ² equality after its advice", 100 * passes / static_cast<double>(trials), 90,
           false}};
}

std::vector<Study> Studies() {
  const auto sgd = [](Bits& bits) { return DrawSgdOnAQuadratic(bits, Whole(bits, 3, 10), 1); };
  return {{"running mean, 100 seeds", DrawRunningMean, Checkpoints(10, 1e5, 7), 100},
          {"running mean, 5 seeds, within 0.25", DrawRunningMean, Checkpoints(10, 1e4, 7), 5, 0.25},
          {"SGD, 10 seeds", sgd, Checkpoints(10, 1e4, 10), 10},
          {"SGD, 3 seeds, within 0.1", sgd, Checkpoints(4, 2000, 20), 3, 0.1},
          {"SGD, 1 run, within 0.25", sgd, Checkpoints(4, 2000, 20), 1, 0.25}};
}

}  // namespace

std::vector<AdviceTrials> AllAdviceTrials() {
  std::vector<AdviceTrials> trials = {FollowOnAnEquality};
  for (const Study& study : Studies()) {
    trials.emplace_back(
        [study](std::size_t curves, Bits& bits) { return FollowOnRates(study, curves, bits); });
  }
  return trials;
}

}  // namespace ratecheck::internal
