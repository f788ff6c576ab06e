// Single against double precision on the same draws, so that even a small difference shows.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "core/simulate.h"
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

  [[nodiscard]] double MeanRisk(Precision precision, std::size_t count = 8) const {
    const auto risks =
        SimulatePowerLaw(law, steps, {&learner, 1}, {.count = count, .precision = precision})[0];
    return std::accumulate(risks.begin(), risks.end(), 0.0) / static_cast<double>(count) -
           law.Tail();
  }
  [[nodiscard]] double RelativeError() const {
    return std::abs(MeanRisk(kSingle) / MeanRisk(kDouble) - 1);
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
  for (const Case& run : {Geometric("misaligned", {3, 2, 200}, 300'000, kQuadratic, 0.05),
                          Geometric("linear", {3, 2, 64}, 300'000, kLinear, 0.05),
                          Geometric("no label noise", {2, 2, 32, 0}, 30'000, kQuadratic, 0.05),
                          Case{"averaged",
                               {2, 30, 4},
                               1'000'000,
                               {kLinear, 0, Schedule::Constant(0.1), Output::kAverage}}}) {
    EXPECT_EQ(SafePrecision(run.law, run.steps, run.learner), kSingle) << run.name;
    EXPECT_LT(run.RelativeError(), 1e-3) << run.name;
  }
}

// Rules whose steps shrink by themselves, or that lose their digits in the state.
TEST(Precision, WhereverSingleIsChosenAmongRandomRulesAndSettingsItAgrees) {
  const std::vector<std::string> rules = {"adagrad",
                                          "adam",
                                          "w -= eta*g/t",
                                          "w -= eta*g*1e-4",
                                          "s += 1; w -= eta*g/s^0.9",
                                          "w = (w + 1e4 - eta*g) - 1e4"};
  std::mt19937_64 bits(1);
  const auto decades = [&](double low, double high) {
    return std::pow(10, std::uniform_real_distribution(low, high)(bits));
  };
  int singles = 0;
  for (int trial = 0; trial < 800; ++trial) {
    PowerLaw law{1 + decades(-1, 0.7), 1 + decades(-0.7, 1.2),
                 static_cast<std::size_t>(decades(0, 1.5)), trial % 5 == 0 ? 0 : decades(-6, 0)};
    law.sampling.batch = bits() % 4 == 0 ? std::ceil(decades(0, 5)) : 1;
    const auto steps = static_cast<std::uint64_t>(decades(0, 5.7));
    const double step = trial % 7 < 3 ? 0.03 : decades(-8, -1.5);
    const std::array schedules = {Schedule::Constant(step),
                                  Schedule::Polynomial(step, decades(-0.7, 0.2)),
                                  Schedule::TailGeometric(step, steps),
                                  Schedule::Shaped(step, {"1/t + (t < 4)*9", {"t", "T"}}, steps)};
    const Learner learner{.model = trial % 2 == 0 ? kLinear : kQuadratic,
                          .start = bits() % 4 == 0 ? 1 : decades(-2, -0.3),
                          .schedule = schedules.at(bits() % 4),
                          .output = static_cast<Output>(bits() % 4),
                          .from_target = bits() % 5 == 0,
                          .rule = bits() % 3 == 0 ? Rule(rules[bits() % rules.size()]) : Rule()};
    if (SafePrecision(law, steps, learner) == kDouble) continue;
    ++singles;
    EXPECT_LT((Case{"random", law, steps, learner}.RelativeError()), 3e-3) << trial;
  }
  EXPECT_GT(singles, 100);
}

TEST(Precision, DoubleIsChosenWhereSingleIsWrong) {
  for (const Case& run :
       {Geometric("little noise", {2, 30, 4, 1e-4}, 1'000'000, kLinear, 0.1),

        Case{"tiny steps", {2, 2, 2}, 10'000'000, {kQuadratic, 0.6, Schedule::Constant(1e-8)}},
        Case{"a rule that shrinks its steps",
             {.beta = 30, .sampling = {1e4}},
             1'000'000,
             {.model = kLinear, .schedule = Schedule::Constant(0.4), .rule = Rule("w -= eta*g/t")}},
        Case{"a start at the target",
             {.beta = 30, .sigma = 1e-5},
             100,
             {.model = kLinear, .schedule = Schedule::Constant(1e-4), .from_target = true}},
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
