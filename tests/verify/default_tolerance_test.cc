// The default tolerance excuses corrections that fade, and nothing else that is small.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/surface.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using enum Verdict;
using test::Grid;
using test::Power;
using test::Table;
using testing::HasSubstr;

Judgement On(const Curve& curve, const char* claim, std::optional<double> tolerance = {}) {
  return Judge(curve, ParseRate(claim, {tolerance}));
}

const std::vector<double> kToATrillion = Grid(11, 100, 10);

TEST(DefaultTolerance, NeverReachesAConstant) {
  const Curve constant = Table(kToATrillion, [](double x) { return 2 + 1 / x; });
  EXPECT_EQ(On(constant, "Theta(1)").verdict, kHolds);
  for (const char* claim :
       {"O(x^-0.04)", "Omega(x^0.04)", "O(1/log(x))", "O(1/sqrt(log(x)))", "Omega(log(x))"}) {
    EXPECT_EQ(On(constant, claim).verdict, kRefuted) << claim;
  }
  EXPECT_EQ(On(constant, "O(x^-0.04)", 0.05).verdict, kHolds);
}

TEST(DefaultTolerance, EachPowerOfALogarithmHoldsAndItsNeighboursDoNot) {
  std::mt19937_64 bits(1);
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 60; ++trial) {
    const double exponent = trial % 3 - 0.5;
    const double power = trial % 4 - 1;
    const double c = std::exp2(2 * uniform(bits) - 1);
    const Curve curve = Table(Grid(11, 100, 3 + 7 * uniform(bits)), [&](double x) {
      return std::pow(x, exponent) * std::pow(std::log(c * x), power);
    });
    const auto judge = [&](Order order, double claimed) {
      return Judge(curve, Rate{order, exponent, {}, {.log_power = claimed}});
    };
    const Judgement right = judge(Order::kTheta, power);
    EXPECT_TRUE(right.holds()) << right;
    if (power != 0) {
      EXPECT_TRUE(right.rate->logarithm->wide.Contains(power)) << right;
      EXPECT_NEAR(right.rate->logarithm->power, power, 0.1) << right;
    }
    EXPECT_FALSE(judge(Order::kBigO, power - 1).holds()) << trial;
    EXPECT_FALSE(judge(Order::kOmega, power + 1).holds()) << trial;
    EXPECT_TRUE(judge(Order::kBigO, power + 1).holds()) << trial;
  }
}

TEST(DefaultTolerance, AMissingLogarithmIsNamed) {
  const Curve curve = Table(kToATrillion, [](double x) { return std::log(x) / std::sqrt(x); });
  const Judgement judgement = On(curve, "O(x^-0.5)");
  EXPECT_EQ(judgement.verdict, kInconclusive);
  EXPECT_NEAR(judgement.rate->logarithm->power, 1, 0.05);
  EXPECT_THAT(judgement.advice.text, HasSubstr("missing logarithm"));
  EXPECT_EQ(On(curve, "O(x^-0.5)", 0.05).verdict, kHolds);
}

TEST(DefaultTolerance, StrassenIsNotFasterThanItIs) {
  const Curve operations =
      Table(Grid(10, 8), [](double n) { return 7 * std::pow(n, std::log2(7)) - 6 * n * n; });
  EXPECT_EQ(On(operations, "Theta(n^2.8074)").verdict, kHolds);
  EXPECT_EQ(On(operations, "O(n^3)").verdict, kHolds);
  const Judgement close = On(operations, "O(n^2.7)");
  EXPECT_EQ(close.verdict, kInconclusive);
  EXPECT_NEAR(*close.holds_within, std::log2(7) - 2.7, 0.01);
}

TEST(DefaultTolerance, ExponentsThatDifferALittleAreNotTheSameRate) {
  const Curve first = Table(kToATrillion, Power(-0.5));
  const Curve other = Table(kToATrillion, Power(-0.46));
  EXPECT_EQ(Judge(first, other, {Pace::kSameRate}).verdict, kInconclusive);
  EXPECT_EQ(Judge(first, other, {Pace::kSameRate, 0.1}).verdict, kHolds);
}

TEST(DefaultTolerance, AFormulaDoesNotHideALogarithm) {
  const auto over = [](const test::Law& law, const test::Law& formula) {
    SumOfTerms sum{"f", {{"f"}}};
    for (const double x : kToATrillion) sum.terms[0].values.push_back(formula(x));
    return JudgeRatio({.curves = {Table(kToATrillion, law)}}, {}, sum).judgement.verdict;
  };
  const test::Law with_log = [](double x) { return std::log(x) / x; };
  EXPECT_EQ(over(with_log, with_log), kHolds);
  EXPECT_NE(over(Power(-1), with_log), kHolds);
  EXPECT_NE(over(Power(0), [](double x) { return 1 / std::log(x); }), kHolds);
}

// The loss of SGD with a constant step, in closed form, just after it has met its floor.
TEST(DefaultTolerance, TheEndOfTheCurveMustSupportTheClaim) {
  const Curve knee = Table(Grid(12), [](double t) { return std::max(1 / t, 1.0 / 12'000); });
  EXPECT_NE(On(knee, "O(1/t)").verdict, kHolds);
}

// Property: `holds_within` is the least stated tolerance that holds, and `ruled_out` is refuted.
TEST(WhatIsShown, IsWhatJudgingAgainGives) {
  std::mt19937_64 bits(1);
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 90; ++trial) {
    const Curve curve = Curve::FromRuns(
        test::NoisyRuns(Grid(4 + trial % 7), Power(-0.5), 0.3 * uniform(bits), 5, bits()));
    Rate claim{static_cast<Order>(trial % 3), -uniform(bits)};
    const Judgement judgement = Judge(curve, claim);
    EXPECT_THAT(ToString(judgement), HasSubstr("are ruled out"));
    ASSERT_TRUE(judgement.holds_within);
    claim.tolerance = judgement.holds_within;
    EXPECT_TRUE(Judge(curve, claim).holds()) << judgement;
    if (*claim.tolerance > 1e-6) {
      *claim.tolerance *= 0.99;
      EXPECT_FALSE(Judge(curve, claim).holds()) << judgement;
    }
    const auto [lower, upper] = judgement.ruled_out.value();
    for (const double side : {-1, 1}) {
      const auto at = [&](double beyond) {
        const double exponent = (side < 0 ? lower : upper) + side * beyond;
        return Judge(curve, Rate{Order::kTheta, exponent, 1e-4}).verdict;
      };
      EXPECT_EQ(at(1e-3), kRefuted);
      EXPECT_NE(at(-1e-3), kRefuted);
    }
  }
}

TEST(WhatIsShown, OfValuesAndShapesIsTheirLeastTolerance) {
  const Curve curve = Curve::Exact({1, 2, 3}, {1, 1.2, 1.1});
  EXPECT_NEAR(*Judge(curve, Value{.target = 1}).holds_within, 0.2, 1e-6);
  EXPECT_NEAR(*Judge(curve, Shape{Form::kNonIncreasing}).holds_within, 0.2, 1e-6);
  EXPECT_FALSE(Judge(Curve::Exact({1, 2}, {1, 2}), Rate{}).holds_within);
}

}  // namespace
}  // namespace ratecheck
