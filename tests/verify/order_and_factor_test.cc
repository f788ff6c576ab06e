// Rates in the terms of numerical analysis and of optimisation.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "ratecheck/gtest.h"
#include "ratecheck/verify/statistics.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using test::Grid;
using test::Power;
using test::Table;
using testing::HasSubstr;
using testing::Not;

std::vector<double> Counting(double first, std::size_t count) {
  std::vector<double> sizes(count);
  std::iota(sizes.begin(), sizes.end(), first);
  return sizes;
}

TEST(OrderOfMethod, TellsAStepFromACount) {
  for (const Curve& errors : {Table(Grid(5, 1, 0.5), Power(2.2)), Table(Grid(5), Power(-2.2))}) {
    EXPECT_THAT(errors, HasOrder(2));
    EXPECT_THAT(errors, Refutes(OrderOfMethod(3)));
    EXPECT_THAT(errors, Refutes(OrderOfMethod(1)));
    EXPECT_THAT(errors, Refutes(OrderOfMethod(2, {.tolerance = 0.1})));
  }
  const Curve either = Table(Grid(5, 4, 0.5), Power(2));
  EXPECT_THAT(Judge(either, OrderOfMethod(2)).advice.text, HasSubstr("Declare the limit"));
  EXPECT_THAT(either, HasOrder(2, {.declared = {.limit = Limit::kZero}}));
  EXPECT_THROW(std::ignore = OrderOfMethod(-2), std::invalid_argument);
}

TEST(OrderOfMethod, AnErrorThatGrowsNeverPasses) {
  const Declarations counts = {.limit = Limit::kInfinity};
  EXPECT_THAT(Table(Grid(5), Power(2)), Not(HasOrder(2)));
  EXPECT_THAT(Table(Grid(5), Power(1)), Refutes(OrderOfMethod(2)));
  EXPECT_THAT(Table(Grid(5, 1, 0.5), Power(-2)), Refutes(OrderOfMethod(2)));
  EXPECT_THAT(Table(Grid(5), Power(0.1)), Refutes(OrderOfMethod(0.1, {.declared = counts})));
  EXPECT_THAT(Table(Grid(5), Power(1)), Refutes(OrderOfMethod(2, {5, counts})));
  const Curve rises_at_last =
      Table(Grid(20, 1, 0.9), [](double h) { return h * (h < 0.14 ? 1.12 : 1); });
  EXPECT_THAT(rises_at_last, Not(HasOrder(1, {.tolerance = 0.9})));
}

TEST(Levels, GiveTheSameFitAsTheirSteps) {
  const auto error = [](double h) { return h * h * (1 + h); };
  const Curve by_level =
      Table(Counting(0, 6), [&](double level) { return error(std::pow(3, -level)); });
  const Interval expected =
      FitSlope(Table(Grid(6, 1, 1.0 / 3), error), {.limit = Limit::kZero})->interval;
  const Interval found = FitSlope(by_level, {.levels = 3})->interval;
  EXPECT_NEAR(found.lower, expected.lower, 1e-6);
  EXPECT_NEAR(found.upper, expected.upper, 1e-6);

  const RateOptions thirds{.declared = {.levels = 3}};
  EXPECT_THAT(by_level, HasOrder(2, thirds));
  EXPECT_THAT(by_level, HasRate("O(h)", thirds));
  EXPECT_THAT(by_level, Refutes("O(h^3)", thirds));
  EXPECT_THAT(by_level, HasRate("Theta(N^-2) as N -> inf", thirds));
  EXPECT_THAT(by_level, Refutes(OrderOfMethod(2, {.declared = {.levels = 2}})));
  EXPECT_THROW(HasRate("Theta(h^-2)", thirds), std::invalid_argument);
  EXPECT_THROW(HasOrder(2, {.declared = {.levels = 1}}), std::invalid_argument);
}

TEST(Levels, AreSuggestedInPlaceOfARefutation) {
  const Judgement judgement = Judge(
      Table(Counting(1, 8), [](double level) { return std::pow(8, -level); }), OrderOfMethod(3));
  EXPECT_EQ(judgement.verdict, Verdict::kInconclusive);
  EXPECT_THAT(ToString(judgement), HasSubstr(".levels = 2"));
  EXPECT_THAT(Table(Counting(1, 8), Power(-2)), Refutes(OrderOfMethod(3)));
  const Curve newton = Table(Counting(1, 5), [](double k) { return std::pow(0.6, std::exp2(k)); });
  EXPECT_THAT(Judge(newton, OrderOfMethod(2)).advice.text, Not(HasSubstr("--levels")));
}

// The distance from the minimum of (x^2 + 4 y^2) / 2 at (1, 1), with the step 0.1.
Curve GradientDescent(std::size_t steps) {
  double x = 2;
  double y = 5;
  return Table(Counting(0, steps), [&](double) {
    const double distance = std::hypot(x - 1, y - 1);
    x -= 0.1 * (x - 1);
    y -= 0.4 * (y - 1);
    return distance;
  });
}

TEST(GeometricRate, OfGradientDescent) {
  for (const std::size_t steps : {40, 1000}) {  // The longer run ends on round-off.
    const Curve distances = GradientDescent(steps);
    EXPECT_THAT(distances, HasRate("Theta(0.9^k)"));
    EXPECT_THAT(distances, HasRate("O(exp(-0.1*k))"));
    EXPECT_THAT(distances, HasRate("Omega(0.8^k)"));
    EXPECT_THAT(distances, Refutes("O(0.88^k)"));
    EXPECT_THAT(distances, Refutes("Theta(0.92^k)"));
    EXPECT_NEAR(*FitSlope(distances, {.geometric = true})->factor, 0.9, 1e-3);
    EXPECT_TRUE(internal::LooksGeometric(distances, {}, {}));
  }
}

// Above critical damping, both roots of the heavy ball have the modulus sqrt(momentum).
TEST(GeometricRate, OfTheHeavyBallIsThatOfItsPeaks) {
  constexpr double kMomentum = 0.9;
  int holds = 0;
  for (int trial = 1; trial <= 40; ++trial) {
    double w = 1;
    double velocity = 0;
    const Curve losses = Table(Counting(0, 200), [&](double) {
      w += velocity = kMomentum * velocity - 0.023 * trial * w;
      return w * w;
    });
    const Judgement judgement = Judge(losses, ParseRate("Theta(0.9^k)"));
    EXPECT_NE(judgement.verdict, Verdict::kRefuted) << judgement;
    EXPECT_THAT(judgement.notes, testing::Contains(HasSubstr("oscillate")));
    EXPECT_THAT(losses, Not(HasRate("O(0.88^k)")));
    holds += judgement.holds() ? 1 : 0;
  }
  EXPECT_GT(holds, 20);
}

TEST(GeometricRate, IsOpenWhileCloseModesStillSlowItDown) {
  for (const std::size_t steps : {20, 50, 100}) {
    const Curve distances = Table(Counting(0, steps), [](double k) {
      double squares = 0;
      for (int i = 0; i < 50; ++i) squares += std::pow(1 - 0.02 * std::pow(1.08, i), 2 * k);
      return std::sqrt(squares);
    });
    EXPECT_THAT(distances, Not(Refutes("Theta(0.98^k)")));
    EXPECT_THAT(distances, Not(HasRate("O(0.97^k)")));
  }
  const Curve sublinear = Table(Counting(0, 20), [](double k) { return std::pow(k + 12, -2); });
  EXPECT_THAT(sublinear, Not(HasRate("O(0.99^k)")));
}

TEST(GeometricRate, DoesNotDependOnTheUnitOfTheSize) {
  for (const double unit : {1e-4, 1.0, 1e6}) {
    std::vector<double> times = Counting(0, 12);
    for (double& time : times) time *= unit;
    const Curve curve = Table(
        times, [=](double t) { return std::exp(-0.5 * t / unit); }, 0.01);
    const auto at = [&](double rate) {
      return Rate{.exponent = rate / unit, .declared = {.geometric = true}};
    };
    EXPECT_THAT(curve, Confirms(at(-0.5)));
    EXPECT_THAT(curve, Refutes(at(-0.6)));
  }
}

TEST(GeometricRate, MayCarryAPowerOrAFloor) {
  EXPECT_THAT(Table(Counting(1, 30), [](double k) { return k * std::pow(0.8, k); }),
              HasRate("Theta(k 0.8^k)"));
  EXPECT_THAT(Table(Counting(0, 20), [](double k) { return 3 + std::pow(0.8, k); }),
              HasRate("Theta(0.8^k)", {.declared = {.unknown_floor = true}}));
}

TEST(GeometricRate, NoPowerLawHasOne) {
  for (const double error : {0.0, 0.02}) {
    for (const double first : {1, 30}) {
      const Curve curve = Table(Counting(first, 60), Power(-1), error);
      EXPECT_FALSE(internal::LooksGeometric(curve, {}, {}));
      for (const char* rate : {"O(0.9^k)", "O(0.99^k)", "O(0.9999^k)"})
        EXPECT_THAT(curve, Not(HasRate(rate)));
    }
  }
}

}  // namespace
}  // namespace ratecheck
