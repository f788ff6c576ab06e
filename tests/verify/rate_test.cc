#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "ratecheck/verify/judge.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using test::Grid;
using test::NoisyRuns;
using test::Power;
using test::Table;
using testing::Contains;
using testing::HasSubstr;
using enum Verdict;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
const Declarations kTowardsZero = {.limit = Limit::kZero};

Judgement Theta(const Curve& curve, double exponent, const Declarations& declared = {}) {
  return Judge(curve, Rate{.exponent = exponent, .declared = declared});
}

// The reference intervals come from a separate implementation of the method.
void ExpectInterval(const Judgement& judgement, double lower, double upper) {
  ASSERT_TRUE(judgement.rate) << judgement;
  EXPECT_THAT(judgement.rate->fit.interval.lower, testing::DoubleNear(lower, 2e-4));
  EXPECT_THAT(judgement.rate->fit.interval.upper, testing::DoubleNear(upper, 2e-4));
}

double Corrected(double x) { return (1 + std::pow(x / 10, -0.5)) / x; }

Curve WithLocalOrders(const std::vector<double>& orders) {
  std::vector<double> values = {1e100};
  for (const double order : orders) values.push_back(values.back() * std::pow(2, -order));
  return Curve::Exact(Grid(static_cast<int>(values.size()), 1, 0.5), values);
}

TEST(CheckValues, FadingCorrection) {
  const Judgement exact = Theta(Table(Grid(11), Corrected), -1);
  ExpectInterval(exact, -1.0266, -0.9708);
  EXPECT_EQ(exact.verdict, kHolds);

  const Judgement precise = Theta(Table(Grid(11), Corrected, 0.001), -1);
  ExpectInterval(precise, -1.0320, -0.9648);
  EXPECT_EQ(precise.verdict, kHolds);

  const Judgement noisy = Theta(Table(Grid(11), Corrected, 0.01), -1);
  ExpectInterval(noisy, -1.0503, -0.9291);
  EXPECT_EQ(noisy.verdict, kInconclusive);
  EXPECT_EQ(noisy.advice.replicate_factor, 4);
  EXPECT_EQ(noisy.advice.range_factor, 64);
}

TEST(CheckValues, CrossoverOpensTheInterval) {
  const Curve curve = Table(
      Grid(11), [](double x) { return 1 / x + 1e-4; }, 0.001);
  ExpectInterval(Theta(curve, -1), -1.0298, kInfinity);
  EXPECT_EQ(Theta(curve, -1).verdict, kInconclusive);
  EXPECT_EQ(Theta(curve, 0).verdict, kInconclusive);
  EXPECT_EQ(Theta(curve, 0).advice.range_factor, 10);
}

TEST(CheckValues, Replicates) {
  std::vector<Replicate> runs;
  for (int i = 0; i < 8; ++i) {
    const double x = 10 * std::pow(2, i);
    for (unsigned s = 1; s <= 8; ++s)
      runs.push_back({x, s, (1 + 0.02 * std::sin(s * (i + 1))) / std::sqrt(x)});
  }
  const Curve curve = Curve::FromRuns(runs);
  ExpectInterval(Theta(curve, -0.5), -0.5082, -0.4765);
  EXPECT_EQ(Theta(curve, -0.5).verdict, kHolds);
  EXPECT_EQ(Theta(curve, -0.6).verdict, kRefuted);
}

TEST(CheckValues, ShortTables) {
  const Curve settling = WithLocalOrders({1.7, 1.9, 1.97, 1.99});
  ExpectInterval(Theta(settling, 2, kTowardsZero), 1.9701, 2.0229);
  EXPECT_EQ(Theta(settling, 2, kTowardsZero).verdict, kHolds);
  EXPECT_EQ(Theta(settling, 3, kTowardsZero).verdict, kRefuted);

  const Judgement zigzag = Theta(WithLocalOrders({1.2, 2.9, 1.4}), 2, kTowardsZero);
  ExpectInterval(zigzag, -0.1070, 2.9070);
  EXPECT_EQ(zigzag.verdict, kInconclusive);

  const Judgement absurd = Theta(WithLocalOrders({76, 76, 76}), 2, kTowardsZero);
  ExpectInterval(absurd, 75.62, 76.38);
  EXPECT_EQ(absurd.verdict, kRefuted);
}

TEST(CheckValues, RoundOffFloor) {
  const Judgement judgement =
      Theta(Curve::Exact(Grid(6, 1, 0.5), {4.1e-9, 6.4e-11, 1e-12, 1.7e-14, 1.2e-15, 1.4e-15}), 6,
            kTowardsZero);
  ExpectInterval(judgement, 5.9686, 6.0307);
  EXPECT_EQ(judgement.verdict, kHolds);
  EXPECT_THAT(judgement.notes, Contains(HasSubstr("excludes 3 of 6")));
}

TEST(Rate, BoundsPointTheRightWayAtBothLimits) {
  const Curve growing = Table(Grid(8), Power(-1));
  const Curve shrinking = Table(Grid(8, 1, 0.5), Power(2));
  EXPECT_EQ(Judge(growing, ParseRate("O(n^-0.5)")).verdict, kHolds);
  EXPECT_EQ(Judge(growing, ParseRate("O(n^-2)")).verdict, kRefuted);
  EXPECT_EQ(Judge(growing, ParseRate("Omega(n^-2)")).verdict, kHolds);
  EXPECT_EQ(Judge(growing, ParseRate("Omega(n^-0.5)")).verdict, kRefuted);
  EXPECT_EQ(Judge(shrinking, ParseRate("O(h) as h -> 0")).verdict, kHolds);
  EXPECT_EQ(Judge(shrinking, ParseRate("O(h^3) as h -> 0")).verdict, kRefuted);
  EXPECT_EQ(Judge(shrinking, ParseRate("Omega(h^3) as h -> 0")).verdict, kHolds);
  EXPECT_EQ(Judge(shrinking, ParseRate("Omega(h) as h -> 0")).verdict, kRefuted);
}

TEST(Rate, SmallSizesNeedTheirLimitStated) {
  const Curve first_order = Table(Grid(6, 0.1, 0.5), Power(1));
  EXPECT_THAT(Judge(first_order, ParseRate("O(h^4)")).advice.text, HasSubstr("as h -> 0"));
  EXPECT_EQ(Judge(first_order, ParseRate("O(h^4)")).verdict, kInconclusive);
  EXPECT_EQ(Judge(first_order, Table(Grid(6, 0.1, 0.5), Power(4)), {}).verdict, kInconclusive);
  EXPECT_EQ(Judge(first_order, ParseRate("O(h^4) as h -> inf")).verdict, kHolds);
}

TEST(Rate, NotesAnErrorThatTurnsRound) {
  const Curve quotient = Table(Grid(12, 0.1, 0.1), [](double h) {
    return std::abs((std::sin(1 + h) - std::sin(1.0)) / h - std::cos(1.0));
  });
  EXPECT_THAT(Theta(quotient, 1, kTowardsZero).notes, Contains(HasSubstr("round-off")));
}

TEST(Rate, ADeclaredLogarithmOrClockStraightensTheCurve) {
  const Curve curve = Table(
      Grid(11, 1), [](double x) { return std::pow(std::log(x + 1e-9), 2) / x; }, 0.001);
  EXPECT_NE(Theta(curve, -1).verdict, kHolds);
  const Judgement declared = Theta(curve, -1, {.log_power = 2});
  EXPECT_EQ(declared.verdict, kHolds);
  EXPECT_THAT(declared.notes, Contains(HasSubstr("left out")));

  const auto clock = [](double h) { return std::log(1 / h) / h; };
  const Curve clocked = Table(Grid(8, 0.1, 0.5), [&](double h) { return 1 / std::sqrt(clock(h)); });
  EXPECT_NEAR(FitSlope(clocked, {.limit = Limit::kZero, .clock = clock})->slope, -0.5, 1e-9);
}

TEST(Rate, FloorsKnownAndUnknown) {
  const auto law = [](double x) { return 0.1 + 1 / std::sqrt(x); };
  for (const Curve& curve : {Table(Grid(9), law), Table(Grid(9), law, 1e-4),
                             Curve::FromRuns(NoisyRuns(Grid(9), law, 5e-4))}) {
    EXPECT_NE(Theta(curve, -0.5).verdict, kHolds);
    EXPECT_EQ(Theta(curve, -0.5, {.floor = 0.1}).verdict, kHolds);
    EXPECT_EQ(Theta(curve, -0.5, {.unknown_floor = true}).verdict, kHolds);
    EXPECT_EQ(Theta(curve, -0.7, {.unknown_floor = true}).verdict, kRefuted);
    EXPECT_THAT(Theta(curve, -0.5, {.floor = 0.2}).finding,
                HasSubstr("not above the declared floor"));
  }
  for (const Curve& curve : {Table(Grid(9), law, 0.05), Table({10, 20, 30, 400, 500}, law)}) {
    EXPECT_THAT(Theta(curve, -0.5, {.unknown_floor = true}).finding,
                HasSubstr("floor unidentified"));
  }
}

TEST(Rate, SubtractingAFloorKeepsTheAbsoluteError) {
  const Curve curve = Table(
      Grid(5), [](double x) { return 1 + 10 / x; }, 0.001);
  EXPECT_NEAR(FitSlope(curve, {.floor = 1})->points.back().adjusted.standard_error,
              curve.points().back().estimate.standard_error, 1e-12);
}

TEST(Rate, TakesTheLogarithmOfTheMeanNotTheMeanOfLogarithms) {
  // Nine runs in ten fall as 1/x, but the tenth stays at 1 and rules the mean.
  std::vector<Replicate> runs;
  for (const double x : Grid(8, 1e4)) {
    for (unsigned seed = 0; seed < 400; ++seed)
      runs.push_back({x, seed, seed % 10 == 0 ? 1 : 1 / x});
  }
  const Curve curve = Curve::FromRuns(runs);
  EXPECT_EQ(Theta(curve, 0).verdict, kHolds);
  EXPECT_EQ(Theta(curve, -1, {.quantile = 0.5}).verdict, kHolds);
  EXPECT_EQ(Theta(curve, -1, {.quantile = 0.95}).verdict, kRefuted);
}

TEST(Rate, AQuantileNeedsEnoughRunsToBoundIt) {
  // The largest of n runs bounds the 0.95 quantile once 0.95^n <= 0.025, so from n = 72.
  const auto judge = [](std::uint64_t seeds) {
    return Theta(Curve::FromRuns(NoisyRuns(Grid(9), Power(-1), 0.01, seeds)), -1,
                 {.quantile = 0.95});
  };
  EXPECT_THAT(judge(71).finding, HasSubstr("too few"));
  EXPECT_GE(judge(8).advice.replicate_factor * 8, 72);
  EXPECT_EQ(judge(72).verdict, kHolds);
}

TEST(Rate, SharedNoiseCancelsInTheSlope) {
  std::vector<Replicate> runs;
  for (const double x : Grid(6)) {
    for (unsigned seed = 0; seed < 16; ++seed) runs.push_back({x, seed, (1 + seed) / x});
  }
  const Interval interval = FitSlope(Curve::FromRuns(runs))->interval;
  EXPECT_NEAR(interval.lower, -1, 1e-6);
  EXPECT_NEAR(interval.upper, -1, 1e-6);
}

TEST(Rate, PlannedLooksWidenTheInterval) {
  // From the normal quantile at 2.5% to the one at 2.5% / 3.
  const Curve curve = Table(Grid(9), Power(-1), 0.01);
  const auto width = [&](int looks) {
    return FitSlope(curve, {}, {.looks = looks})->interval.upper + 1;
  };
  EXPECT_NEAR(width(3) / width(1), 2.39398 / 1.95996, 1e-4);
}

TEST(Rate, ThinsALongLog) {
  std::vector<double> steps;
  for (int step = 1; step <= 5000; ++step) steps.push_back(step);
  const Judgement judgement = Theta(Table(steps, Power(-0.5), 0.002), -0.5);
  EXPECT_EQ(judgement.verdict, kHolds);
  EXPECT_LE(judgement.rate->fit.points.size(), 25);
  EXPECT_EQ(judgement.rate->fit.points.back().size, 5000);
}

TEST(Rate, FollowingTheAdviceSettlesIt) {
  const Judgement first = Theta(Table(Grid(11), Corrected, 0.01), -1);
  const int more_sizes = static_cast<int>(std::ceil(std::log2(first.advice.range_factor)));
  const double error = 0.01 / std::sqrt(first.advice.replicate_factor);
  EXPECT_EQ(Theta(Table(Grid(11 + more_sizes), Corrected, error), -1).verdict, kHolds);
}

TEST(Rate, AnExponentOnTheEdgeStillGetsAdvice) {
  const Judgement judgement = Theta(Table(Grid(11), Power(-0.55), 0.001), -0.5);
  EXPECT_EQ(judgement.verdict, kInconclusive);
  EXPECT_THAT(judgement.advice.text, HasSubstr("edge of the tolerance"));
  EXPECT_GT(judgement.advice.replicate_factor, 1);
}

TEST(Rate, AMalformedClaimThrows) {
  const Curve curve = Table(Grid(5), Power(-1));
  for (const Rate& claim :
       {Rate{.exponent = NAN}, Rate{.tolerance = 0}, Rate{.tolerance = kInfinity},
        Rate{.declared = {.quantile = 1}}, Rate{.declared = {.floor = 1, .unknown_floor = true}}}) {
    EXPECT_THROW(std::ignore = Judge(curve, claim), std::invalid_argument);
  }
  EXPECT_THROW(std::ignore = Judge(curve, Rate{}, {.looks = 4}), std::invalid_argument);
}

TEST(Comparison, TellsFasterFromTheSame) {
  const Curve slow = Table(Grid(10), Power(-0.5), 0.005);
  const Curve fast = Table(Grid(7, 100, 3), Power(-1), 0.005);
  const Curve slow_and_lower = Table(Grid(9), [](double x) { return 0.001 / std::sqrt(x); });
  const Comparison faster{Pace::kFaster};
  const Comparison same{Pace::kSameRate};
  EXPECT_EQ(Judge(fast, slow, faster).verdict, kHolds);
  EXPECT_EQ(Judge(slow, fast, faster).verdict, kRefuted);
  EXPECT_EQ(Judge(slow_and_lower, slow, faster).verdict, kRefuted);
  EXPECT_EQ(Judge(slow_and_lower, slow, same).verdict, kHolds);
  EXPECT_EQ(Judge(fast, slow, same).verdict, kRefuted);
}

TEST(Comparison, TowardsZeroTheHigherOrderIsFaster) {
  const Curve second = Table(Grid(6, 1, 0.5), Power(2));
  const Curve fourth = Table(Grid(6, 1, 0.5), Power(4));
  EXPECT_EQ(Judge(fourth, second, {.declared = kTowardsZero}).verdict, kHolds);
  EXPECT_EQ(Judge(second, fourth, {.declared = kTowardsZero}).verdict, kRefuted);
}

TEST(Comparison, NamesTheCurveAtFault) {
  const Curve good = Table(Grid(8), Power(-1), 0.001);
  EXPECT_THAT(Judge(good, Table(Grid(8), Power(-1), 0.1), {Pace::kSameRate}).advice.text,
              HasSubstr("The other curve has the wider interval. Use"));
  const Judgement broken = Judge(good, Table(Grid(8), Power(NAN)), {});
  EXPECT_EQ(broken.verdict, kInconclusive);
  EXPECT_THAT(broken.finding, HasSubstr("in the other curve"));
}

TEST(UnknownLogPower, IsFittedBesideTheExponent) {
  const Declarations unknown = {.unknown_log_power = true};
  for (const double power : {-2.0, 0.0, 0.7, 3.0}) {
    const Curve curve = Table(Grid(19, 1e12, 10), [=](double x) {
      return std::pow(std::log(5 * x), power) / std::sqrt(x);
    });
    const JudgeOptions options{.may_round_off = false};
    const Judgement judgement = Judge(curve, Rate{Order::kTheta, -0.5, 0.005, unknown}, options);
    EXPECT_EQ(judgement.verdict, kHolds) << judgement;
    EXPECT_TRUE(judgement.rate->fit.interval.Contains(-0.5)) << judgement;
    EXPECT_NEAR(*judgement.rate->fit.log_power, power, 0.2);
    EXPECT_EQ(Judge(curve, Rate{Order::kTheta, -0.51, 0.005, unknown}, options).verdict, kRefuted);
  }
}

TEST(UnknownLogPower, CannotBeToldFromTheExponentOnAShortNoisyRange) {
  const Declarations unknown = {.unknown_log_power = true};
  EXPECT_EQ(Theta(Table(Grid(10, 1000), Power(-0.5), 0.01), -0.5, unknown).verdict, kInconclusive);
  EXPECT_THAT(Theta(Table(Grid(6), Power(-0.5)), -0.5, unknown).finding,
              HasSubstr("needs 7 sizes"));
}

}  // namespace
}  // namespace ratecheck
