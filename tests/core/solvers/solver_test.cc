#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "core/simulate.h"
#include "ratecheck/core/power_law_solver.h"

namespace ratecheck::core {
namespace {

using enum Parameterization;

LongRun RunOf(Parameterization model, double alpha, double beta, double dimension, double steps,
              double eta, double start, double sigma = 1) {
  return {alpha, beta,  dimension,
          sigma, model, start,
          false, steps, Schedule::TailGeometric(eta, steps)};
}

double Risk(const LongRun& run) { return SolveReducibleRisk(run) + run.Tail(); }

TEST(LinearSolver, GivesTheReferenceValues) {
  EXPECT_NEAR(Risk(RunOf(kLinear, 3, 2, 16, 1000, 0.05, 0)), 0.2984184799, 1e-9);
  EXPECT_NEAR(Risk(RunOf(kLinear, 2.5, 1.5, 100, 10000, 0.1, 0)), 0.5497690276, 1e-9);
  EXPECT_NEAR(Risk(RunOf(kLinear, 2, 3, 32, 5000, 0.05, 0, 0.5)), 0.0053719426, 1e-9);
}

TEST(LinearSolver, InStretchesAndBinsAgreesWithItselfStepByStep) {
  for (const Schedule& schedule : {Schedule::TailGeometric(0.2, 5e4),
                                   Schedule::Polynomial(0.2, 0.4), Schedule::Constant(0.05)}) {
    LongRun run{1.5, 1.8, 1500, 1, kLinear, 0, false, 5e4, schedule};
    const double exact = SolveReducibleRisk(run);
    run.dimension += 1e-9;  // No longer whole, so no longer step by step.
    EXPECT_NEAR(SolveReducibleRisk(run) / exact, 1, 1e-4) << schedule.decay();
  }
}

TEST(QuadraticSolver, IsWithinOnePercentOfTheSimulatedReferences) {
  EXPECT_NEAR(Risk(RunOf(kQuadratic, 3, 2, 16, 1000, 0.05, 0.5)) / 0.25500, 1, 0.01);
  EXPECT_NEAR(Risk(RunOf(kQuadratic, 2.5, 1.5, 100, 3000, 0.05, 0.5)) / 0.70099, 1, 0.01);
  EXPECT_NEAR(Risk(RunOf(kQuadratic, 2, 3, 22, 10000, 0.01, 0.25)) / 0.026580, 1, 0.01);
}

TEST(QuadraticSolver, IsWithinThreePercentOfSimulationAtTheClaimsSettings) {
  constexpr std::uint64_t kSteps = 3000;  // The smallest size, where it is worst.
  for (const auto& [alpha, beta] : {std::pair(3.0, 2.0), {2.5, 1.5}, {2, 2}, {2, 3}, {1.5, 2.5}}) {
    const double effective = std::pow(kSteps, 1 / std::max(beta, (alpha + beta) / 2));
    const double dimension = std::ceil(2 * effective);
    const double eta = 0.05 * std::pow(effective, std::min(0.0, (alpha - beta) / 2));
    const double start = 0.5 * std::min(1.0, std::pow(dimension, (alpha - beta) / 4));
    const Learner learner{kQuadratic, start, Schedule::TailGeometric(eta, kSteps)};
    const std::vector<double> risks =
        SimulatePowerLaw({alpha, beta, static_cast<std::size_t>(dimension)}, kSteps, {&learner, 1},
                         {.count = 4096})[0];
    const double mean = std::reduce(risks.begin(), risks.end()) / 4096;
    EXPECT_NEAR(Risk(RunOf(kQuadratic, alpha, beta, dimension, kSteps, eta, start)) / mean, 1, 0.03)
        << alpha << ' ' << beta;
  }
}

TEST(QuadraticSolver, IsWithinFivePercentWhereverItAnswers) {
  constexpr std::size_t kReplicates = 16'384;
  std::mt19937_64 bits(1);
  const auto decades = [&](double low, double high) {
    return std::pow(10, std::uniform_real_distribution(low, high)(bits));
  };
  int answered = 0;
  for (int trial = 0; trial < 150; ++trial) {
    LongRun run{.alpha = decades(-1, 0.6),
                .beta = decades(0.1, 0.9),
                .dimension = std::ceil(decades(0, 1)),
                .sigma = trial % 2 == 0 ? 0 : decades(-1, 0.5),
                .start = decades(-1.5, 0),
                .steps = std::ceil(decades(1, 2.5))};
    const double eta = decades(-2.3, -0.9);
    run.schedule =
        trial % 3 == 0 ? Schedule::TailGeometric(eta, run.steps) : Schedule::Constant(eta);
    double solved = kUnsolved;
    try {
      solved = SolveReducibleRisk(run);
    } catch (const BeyondSolver&) {
      continue;
    }
    if (std::isnan(solved)) continue;
    ++answered;
    const Learner learner{kQuadratic, run.start, run.schedule};
    const std::vector<double> risks = SimulatePowerLaw(
        {run.alpha, run.beta, static_cast<std::size_t>(run.dimension), run.sigma},
        static_cast<std::uint64_t>(run.until), {&learner, 1}, {.count = kReplicates})[0];
    const double mean = std::reduce(risks.begin(), risks.end()) / kReplicates - run.Tail();
    EXPECT_NEAR(solved / mean, 1, 0.05) << trial;
  }
  EXPECT_GT(answered, 50);
}

TEST(Solvers, RefuseWhereTheyWouldBeWrong) {
  const auto expect_refusal = [](const LongRun& run, const char* cause) {
    EXPECT_THAT([&] { return Risk(run); },
                testing::ThrowsMessage<BeyondSolver>(testing::HasSubstr(cause)));
  };
  expect_refusal(RunOf(kQuadratic, 3, 2, 16, 1000, 0.2, 0.5), "feedback");
  expect_refusal(RunOf(kQuadratic, 3, 2, 16, 1000, 0.05, 0.5, 4), "jitter");
  // Simulation gives 23% more here: one coordinate, caught on its way, is most of the risk.
  expect_refusal(RunOf(kQuadratic, 2.87, 3.92, 4, 609, 0.021, 0.048), "transit");
  expect_refusal(RunOf(kSigned, 3, 2, 16, 1000, 0.01, 0.5), "signed");
}

}  // namespace
}  // namespace ratecheck::core
