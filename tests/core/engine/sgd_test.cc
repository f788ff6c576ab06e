#include "ratecheck/core/sgd.h"

#include <gmock/gmock.h>

#include <cmath>
#include <stdexcept>

#include "ratecheck/core/models.h"

namespace ratecheck::core {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

double PlainSum(const Schedule& schedule, std::uint64_t steps) {
  double sum = 0;
  for (std::uint64_t t = 1; t <= steps; ++t) sum += schedule(t) / schedule.full_step();
  return sum;
}

TEST(Schedule, TailGeometricHasThePapersStages) {
  // For T = 1000, h = 101 and T1 = 91.
  const Schedule schedule = Schedule::TailGeometric(1, 1000);
  EXPECT_EQ(schedule(101 + 91), 1);
  EXPECT_EQ(schedule(101 + 91 + 1), 0.5);
  EXPECT_EQ(schedule(101 + 2 * 91 - 1), 0.5);
  EXPECT_EQ(schedule(101 + 2 * 91), 0.25);
  EXPECT_EQ(schedule.FullSteps(1000), 282.302734375);
}

TEST(Schedule, PolynomialAndConstant) {
  EXPECT_DOUBLE_EQ(Schedule::Polynomial(0.3, 0.5)(9), 0.1);
  EXPECT_EQ(Schedule::Constant(0.3)(1'000'000), 0.3);
}

TEST(Schedule, FullStepsIsThePlainSumAtEveryLength) {
  for (std::uint64_t steps = 1; steps < 300'000; steps += 1 + steps / 8) {
    for (const Schedule& schedule :
         {Schedule::Constant(2), Schedule::Polynomial(2, 0.3), Schedule::Polynomial(2, 1),
          Schedule::TailGeometric(2, steps)}) {
      EXPECT_NEAR(schedule.FullSteps(steps) / PlainSum(schedule, steps), 1, 1e-11) << steps;
    }
  }
}

TEST(Schedule, SumsAFormulaWithItsWarmup) {
  EXPECT_NEAR(Schedule::Shaped(1, Formula("(T + 1 - t)/T", {"t", "T"}), 1e9).FullSteps(1e9),
              5e8 + 0.5, 1e-3);
  const Schedule wave =
      Schedule::Shaped(1, Formula("2 + cos(t/500)", {"t", "T"}), 54321).WithWarmup(1000);
  EXPECT_NEAR(wave.FullSteps(54321) / PlainSum(wave, 54321), 1, 1e-5);
}

TEST(Schedule, GoesPastSixtyFourBits) {
  const double h = std::ceil(1e30 / std::log2(1e30));
  const double stage = (1e30 - h) / std::log2(1e30 - h);
  const Schedule schedule = Schedule::TailGeometric(1, 1e30);
  EXPECT_EQ(schedule(h + 3.5 * stage), 0.125);
  EXPECT_NEAR(schedule.FullSteps(1e30) / (h + 2 * stage), 1, 1e-12);
}

TEST(Schedule, RejectsNegativeAndMissingNumbers) {
  EXPECT_THROW(std::ignore = Schedule::Constant(-1), std::invalid_argument);
  EXPECT_THROW(std::ignore = Schedule::Polynomial(1, NAN), std::invalid_argument);
}

void AlwaysOne(Example& example) { example = {{1}, 1}; }

TEST(Sgd, ReturnsTheIterateThatWasAskedFor) {
  // Each step halves the distance to 1, so the iterates are 0, 1/2, 3/4, 7/8 and 15/16.
  const auto run = [](Output output) {
    return RunSgd(LinearModel(), AlwaysOne, {0}, {4, Schedule::Constant(0.5), output}).parameters;
  };
  EXPECT_THAT(run(Output::kLast), ElementsAre(15.0 / 16));
  EXPECT_THAT(run(Output::kAverage), ElementsAre((0 + 0.5 + 0.75 + 0.875) / 4));
  EXPECT_THAT(run(Output::kTailAverage), ElementsAre((0.75 + 0.875) / 2));
}

TEST(Sgd, QuadraticStepIsThatOfSection34) {
  // <x, v^2> - y = 3 * 4 - 1 * 1 - 1 = 10, and v x = (6, -1).
  const auto draw = [](Example& example) { example = {{3, -1}, 1}; };
  EXPECT_THAT(RunSgd(QuadraticModel(), draw, {2, 1}, {1, Schedule::Constant(0.01)}).parameters,
              ElementsAre(DoubleNear(1.4, 1e-15), DoubleNear(1.1, 1e-15)));
}

TEST(Sgd, ReportsDivergence) {
  EXPECT_TRUE(RunSgd(LinearModel(), AlwaysOne, {0}, {2000, Schedule::Constant(3)}).diverged);
  EXPECT_FALSE(RunSgd(LinearModel(), AlwaysOne, {0}, {2000, Schedule::Constant(1.9)}).diverged);
}

}  // namespace
}  // namespace ratecheck::core
