// Single against double precision on the same draws, so that even a small difference shows.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "ratecheck/core/power_law.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {
namespace {

using enum Parameterization;
using enum Precision;

struct Case {
  const char* name;
  PowerLaw law;
  std::uint64_t steps;
  Learner learner;

  [[nodiscard]] double RelativeError() const {
    const auto total = [&](Precision precision) {
      const auto risks =
          SimulatePowerLaw(law, steps, {&learner, 1}, {.count = 8, .precision = precision})[0];
      return std::accumulate(risks.begin(), risks.end(), 0.0);
    };
    return std::abs(total(kSingle) / total(kDouble) - 1);
  }
};

Case Geometric(const char* name, const PowerLaw& law, std::uint64_t steps, Parameterization model,
               double step) {
  return {name,
          law,
          steps,
          {model, model == kQuadratic ? 0.5 : 0, Schedule::TailGeometric(step, steps)}};
}

TEST(Precision, SingleIsChosenAndAgreesOnOrdinaryRuns) {
  for (const Case& run : {Geometric("aligned", {2, 3, 200}, 1'000'000, kQuadratic, 0.005),
                          Geometric("linear", {3, 2, 64}, 300'000, kLinear, 0.05),
                          Geometric("no label noise", {2, 2, 32, 0}, 300'000, kQuadratic, 0.05),
                          Case{"averaged",
                               {2, 30, 4},
                               1'000'000,
                               {kLinear, 0, Schedule::Constant(0.1), Output::kAverage}}}) {
    EXPECT_EQ(SafePrecision(run.law, run.steps, run.learner), kSingle) << run.name;
    EXPECT_LT(run.RelativeError(), 1e-3) << run.name;
  }
}

// The deep budget's own M would take half an hour. The leading coordinates are the ones that stall
// first, and 32 of them leave a smaller risk to hide that in.
TEST(Precision, SingleAgreesAtTheLongestHorizonOfTheDeepBudget) {
  EXPECT_LT(Geometric("misaligned", {3, 2, 32}, 100'000'000, kQuadratic, 0.05).RelativeError(),
            1e-3);
}

TEST(Precision, DoubleIsChosenWhereSingleIsWrong) {
  for (const Case& run :
       {Geometric("little noise", {2, 30, 4, 1e-4}, 1'000'000, kLinear, 0.1),
        Geometric("no noise", {2, 40, 2, 0}, 10'000, kLinear, 0.1),
        Case{"tiny steps", {2, 2, 2}, 10'000'000, {kQuadratic, 0.6, Schedule::Constant(1e-8)}},
        Geometric("beyond a float's range", {60, 2, 30}, 1000, kLinear, 0.1)}) {
    EXPECT_EQ(SafePrecision(run.law, run.steps, run.learner), kDouble) << run.name;
    EXPECT_FALSE(run.RelativeError() < 0.01) << run.name;
  }
}

double RelativeError(const FeatureProblem& problem, const Training& training) {
  const auto run = [&](Precision precision) {
    return SimulateRandomFeatures(problem, {&training, 1}, {.precision = precision})[0][0];
  };
  const BiasVariance single = run(kSingle);
  const BiasVariance exact = run(kDouble);
  return std::max(std::abs(single.bias / exact.bias - 1),
                  std::abs(single.variance / exact.variance - 1));
}

TEST(Precision, RandomFeaturesSwitchWhereTheErrorFallsTooFar) {
  const Training averaged{Schedule::Constant(0.3)};
  for (const FeatureProblem& problem :
       {FeatureProblem{{512, 512}, 1024}, FeatureProblem{{40, 50}, 13'000},
        FeatureProblem{{64, 1}, 330}, FeatureProblem{{64, 2, Activation::kFourier}, 660}}) {
    EXPECT_EQ(SafePrecision(problem, averaged), kSingle) << problem.samples;
    EXPECT_LT(RelativeError(problem, averaged), 1e-3) << problem.samples;
  }
  const FeatureProblem long_run{{64, 1}, 100'000};
  for (const Training& training : {averaged, Training{Schedule::Constant(0.3), Output::kLast}}) {
    EXPECT_EQ(SafePrecision(long_run, training), kDouble);
    EXPECT_GT(RelativeError(long_run, training), 0.01);
  }
}

}  // namespace
}  // namespace ratecheck::core
