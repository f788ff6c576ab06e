#include "ratecheck/core/power_law.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "core/each_target.h"
#include "core/plain_run.h"
#include "core/simulate.h"
#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/models.h"
#include "ratecheck/core/sgd.h"

namespace ratecheck::core {
namespace {

std::vector<Learner> EveryKindOfLearner(std::uint64_t steps) {
  std::vector<Learner> learners;
  for (const Output output : {Output::kLast, Output::kAverage, Output::kTailAverage}) {
    for (const Schedule& schedule : {Schedule::Constant(0.01), Schedule::Polynomial(0.05, 0.4),
                                     Schedule::TailGeometric(0.03, steps)}) {
      learners.push_back({Parameterization::kQuadratic, 0.5, schedule, output});
      learners.push_back({Parameterization::kLinear, 0.1, schedule, output});
    }
  }
  return learners;
}

using PowerLawKernel = test::EachTarget;

TEST_P(PowerLawKernel, FollowsThePlainLoopOnTheSameDraws) {
  // The sizes leave remainders in every blocked loop.
  for (const auto& [dimension, steps] :
       {std::pair<std::size_t, std::uint64_t>{1, 1}, {2, 256}, {7, 600}, {131, 257}}) {
    const PowerLaw law{2.5, 1.5, dimension, 0.7};
    const std::vector<Learner> learners = EveryKindOfLearner(steps);
    const auto singles = SimulatePowerLaw(law, steps, learners, {5, 3, 19, Precision::kSingle});
    const auto doubles = SimulatePowerLaw(law, steps, learners, {5, 3, 19, Precision::kDouble});
    for (std::size_t k = 0; k < learners.size(); ++k) {
      for (const std::size_t r : {0, 7, 18}) {
        const double plain = PlainRisk(law, steps, learners[k], KernelDraws(5, 3 + r));
        EXPECT_NEAR(singles[k][r] / plain, 1, 2e-5) << dimension << ' ' << k << ' ' << r;
        EXPECT_NEAR(doubles[k][r] / plain, 1, 1e-11) << dimension << ' ' << k << ' ' << r;
      }
    }
  }
}

TEST_P(PowerLawKernel, GivesAReplicateTheSameResultInAnyCompany) {
  const PowerLaw law{3, 2, 9, 1};
  const std::vector<Learner> learners = EveryKindOfLearner(300);
  const auto together = SimulatePowerLaw(law, 300, learners, {.count = 21});
  for (std::size_t k = 0; k < learners.size(); ++k) {
    const auto alone = SimulatePowerLaw(law, 300, {&learners[k], 1}, {.first = k, .count = 1});
    EXPECT_EQ(alone[0][0], together[k][k]);
  }
}

TEST_P(PowerLawKernel, KeepsDivergenceInItsOwnLane) {
  const PowerLaw law{3, 2, 16, 1};
  const Learner learner{Parameterization::kQuadratic, 0.5, Schedule::TailGeometric(0.3, 1000)};
  const auto risks =
      SimulatePowerLaw(law, 1000, {&learner, 1}, {.count = 48, .precision = Precision::kDouble})[0];
  int diverged = 0;
  for (std::size_t r = 0; r < risks.size(); ++r) {
    const bool plain_diverged = !(PlainRisk(law, 1000, learner, KernelDraws(1, r)) < 1e6);
    EXPECT_EQ(risks[r] == kDiverged, plain_diverged) << r;
    diverged += static_cast<int>(plain_diverged);
  }
  EXPECT_THAT(diverged, testing::AllOf(testing::Gt(0), testing::Lt(48)));
}

TEST_P(PowerLawKernel, TheSignedFormFollowsItsOwnPlainLoop) {
  const PowerLaw law{2, 2, 5, 0.7};  // Every target is 1.
  const Learner learner{Parameterization::kSigned, 0.3, Schedule::TailGeometric(0.05, 400)};
  auto normal = KernelDraws(1, 0);
  std::vector<double> plus(5, 0.3);
  std::vector<double> minus = plus;
  std::vector<double> x(5);
  const auto error = [&](std::size_t i) { return plus[i] * plus[i] - minus[i] * minus[i] - 1; };
  for (std::uint64_t t = 1; t <= 400; ++t) {
    double residual = 0;
    for (std::size_t i = 0; i < 5; ++i) {
      x[i] = normal() / static_cast<double>(i + 1);
      residual += x[i] * error(i);
    }
    residual -= std::sqrt(law.NoiseVariance()) * normal();
    for (std::size_t i = 0; i < 5; ++i) {
      plus[i] *= 1 - learner.schedule(t) * residual * x[i];
      minus[i] *= 1 + learner.schedule(t) * residual * x[i];
    }
  }
  double risk = law.Tail();
  for (std::size_t i = 0; i < 5; ++i) risk += std::pow(error(i) / static_cast<double>(i + 1), 2);
  EXPECT_NEAR(SimulatePowerLaw(law, 400, {&learner, 1}, {.precision = Precision::kDouble})[0][0],
              risk, 1e-11);
}

TEST_P(PowerLawKernel, ARecordingShowsTheShorterRunsAndTheirExtremes) {
  const PowerLaw law{3, 2, 4, 1};
  Learner learner{Parameterization::kQuadratic, 0.5, Schedule::Constant(0.05)};
  Recording every_step{300, {}};
  for (std::uint64_t t = 100; t <= 300; ++t) every_step.stops.push_back(t);
  const ReplicateRange range{.precision = Precision::kDouble};
  std::vector<double> second_place;
  RecordPowerLaw(law, every_step, {&learner, 1}, range,
                 [&](const SnapshotIndex& at, const Snapshot& seen) {
                   EXPECT_NEAR(seen.reducible_risk + law.Tail(),
                               PlainRisk(law, 100 + at.stop, learner, KernelDraws(1, 0)), 1e-11);
                   second_place.push_back(seen.places[1]);
                 });
  ASSERT_EQ(second_place.size(), 201);
  learner.watch_from = 100;
  Snapshot last;
  RecordPowerLaw(law, {300}, {&learner, 1}, range,
                 [&](const SnapshotIndex&, const Snapshot& seen) { last = seen; });
  EXPECT_DOUBLE_EQ(last.lowest.at(1), std::ranges::min(second_place));
  EXPECT_DOUBLE_EQ(last.highest.at(1), std::ranges::max(second_place));
}

TEST_P(PowerLawKernel, TheLabelNoiseHasTheKurtosisOfItsDistribution) {
  // One step of size 1 from the target leaves the error x^2 noise^2, and beta leaves no tail.
  using enum Distribution;
  const Learner learner{
      .model = Parameterization::kLinear, .schedule = Schedule::Constant(1), .from_target = true};
  for (const auto& [noise, kurtosis] :
       {std::pair(kGaussian, 3.0), {kRademacher, 1}, {kUniform, 1.8}}) {
    const auto risks = SimulatePowerLaw({2, 60, 1, 1, noise}, 1, {&learner, 1}, {.count = 400'000});
    double mean = 0;
    double square = 0;
    for (const double risk : risks[0]) {
      mean += risk / 400'000;
      square += risk * risk / 400'000;
    }
    EXPECT_NEAR(mean, 1, 0.02);
    EXPECT_NEAR(square / (3 * kurtosis), 1, 0.08);
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, PowerLawKernel, test::Targets(), test::TargetName);

TEST(PowerLaw, PlainLoopWithTheStandardGeneratorMatchesTheExactRisk) {
  // 0.2984184799 comes from the recursion for the second moments of the linear model.
  constexpr int kRuns = 1500;
  std::mt19937_64 bits(1);
  std::normal_distribution<double> normal;
  const Learner learner{Parameterization::kLinear, 0, Schedule::TailGeometric(0.05, 1000)};
  double sum = 0;
  double squares = 0;
  for (int run = 0; run < kRuns; ++run) {
    const double error =
        PlainRisk({3, 2, 16, 1}, 1000, learner, [&] { return normal(bits); }) - 0.2984184799;
    sum += error;
    squares += error * error;
  }
  EXPECT_LT(std::abs(sum), 4 * std::sqrt(squares));
}

TEST(PowerLaw, TailIsTheRestOfTheZetaSeries) {
  for (const double beta : {1.01, 1.5, 2.0, 4.0}) {
    double rest = std::riemann_zeta(beta);
    for (int i = 1; i <= 10; ++i) rest -= std::pow(i, -beta);
    EXPECT_NEAR((PowerLaw{2, beta, 10}.Tail()) / rest, 1, 1e-9) << beta;
  }
  // Far below the rounding of zeta: the midpoint rule is exact to 1e-12 here.
  EXPECT_NEAR((PowerLaw{2, 5, 1'000'000}.Tail()) / (std::pow(1e6 + 0.5, -4) / 4), 1, 1e-10);
}

TEST(PowerLaw, EscapeTimeSolvesItsEquation) {
  // With alpha = beta every target is 1, whatever the frontier.
  EXPECT_NEAR(EscapeTime({2, 2}, 0.5, 1000), std::log(5.0), 1e-12);
  const double time = EscapeTime({3, 2}, 0.5, 1000);
  const double frontier = std::pow(2 * 1000 / time, 1 / 2.5);
  EXPECT_NEAR(time, std::log(1 + std::sqrt(frontier) / 0.25), 1e-10);
  EXPECT_TRUE(std::isnan(EscapeTime({3, 2}, 0, 1000)));
  EXPECT_TRUE(std::isnan(EscapeTime({3, 2}, 0.5, 0)));
}

}  // namespace
}  // namespace ratecheck::core
