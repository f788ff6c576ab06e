// Ends of a curve that look like a verdict and are none.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "ratecheck/verify/judge.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using enum Verdict;
using test::Grid;
using test::Table;
using testing::HasSubstr;
using testing::Not;

// Property: slopes that keep moving one way have an interval on that side.
TEST(MovingSlopes, NeverGetAnIntervalAgainstTheirDirection) {
  for (const double side : {-1, 1}) {
    for (const double rate : {-0.3, -0.1, 0.1, 0.2, 0.5}) {
      // The slope is -0.8 + 0.05 side at the first size, and moves on by 0.15 side.
      const double scale = 0.15 / std::expm1(-rate * std::log(1000));
      const Curve curve = Table(Grid(13, 10, std::pow(10, 0.25)), [&](double x) {
        const double t = std::log(x / 10);
        return std::exp(-0.8 * t +
                        side * ((0.05 - scale) * t - scale / rate * std::exp(-rate * t)));
      });
      const SlopeFit fit = FitSlope(curve).value();
      const double back = side > 0 ? fit.interval.lower : fit.interval.upper;
      EXPECT_NEAR(back, fit.points.back().local_slope->mean, 0.02) << side << ' ' << rate;
      const Rate ahead{.exponent = fit.slope + side * 0.1};
      if (rate < 0.5) {
        EXPECT_NE(Judge(curve, ahead).verdict, kRefuted) << side << ' ' << rate;
      }
    }
  }
}

// As the loss of a run does while its schedule goes to 0.
TEST(LonePlunge, ConfirmsNoBoundWhileOneThatGoesOnDoes) {
  const auto judge = [](double last, double power) {
    const auto loss = [&](double x) {
      return std::pow(x, -0.1) * std::exp(-std::pow(x / 5000, power));
    };
    return Judge(Table(Grid(19, last / 512, std::numbers::sqrt2), loss), ParseRate("O(x^-1.5)"));
  };
  EXPECT_EQ(judge(5000, 4).verdict, kInconclusive);
  EXPECT_THAT(judge(5000, 4).advice.text, HasSubstr("Only the last local slope plunges"));
  EXPECT_EQ(judge(50000, 1).verdict, kHolds);
}

template <typename Real>
Curve SecondDifferences(double first, int count) {
  return Table(Grid(count, first, 0.5), [](double step) {
    const auto h = static_cast<Real>(step);
    const Real at = 1;
    const Real quotient = (std::exp(at + h) - 2 * std::exp(at) + std::exp(at - h)) / (h * h);
    return std::abs(quotient - std::numbers::e);
  });
}

TEST(RoundOff, CancellationIsKnownByItsShapeAtAnyLevel) {
  for (const Curve& curve : {SecondDifferences<double>(1, 24), SecondDifferences<float>(1, 12)}) {
    const Judgement judgement = Judge(curve, OrderOfMethod(2));
    EXPECT_EQ(judgement.verdict, kHolds) << judgement;
    EXPECT_EQ(Judge(curve, OrderOfMethod(3)).verdict, kRefuted);
  }
}

TEST(RoundOff, ACleanTailOfLowerOrderIsTheMethodsFault) {
  const Curve curve = Table(Grid(14, 0.5, 0.5), [](double h) { return std::pow(h, 4) + 1e-6 * h; });
  const Judgement judgement = Judge(curve, OrderOfMethod(4));
  EXPECT_EQ(judgement.verdict, kRefuted) << judgement;
  EXPECT_THAT(judgement.notes, testing::Each(Not(HasSubstr("round-off"))));
}

TEST(RoundOff, AnExactZeroIsRoundOffOnlyAfterALongFall) {
  const auto zero_from = [](double last) {
    return Table(Grid(12, 2), [=](double n) { return n < last ? std::pow(n, -4) : 0; });
  };
  EXPECT_EQ(Judge(zero_from(2000), OrderOfMethod(4)).verdict, kHolds);
  EXPECT_THAT(Judge(zero_from(10), OrderOfMethod(4)).finding, HasSubstr("exactly zero"));
}

TEST(RoundOff, IsNeverMetWithMoreSizes) {
  const Curve curve =
      Curve::Exact({2, 4, 8, 16, 32, 64, 128}, {3e-5, 9e-8, 4e-11, 2e-13, 1e-15, 2e-15, 9e-16});
  const Judgement judgement = Judge(curve, Rate{.exponent = -9, .tolerance = 0.05});
  EXPECT_EQ(judgement.verdict, kInconclusive);
  EXPECT_EQ(judgement.advice.range_factor, 1);
  EXPECT_THAT(judgement.advice.text, Not(HasSubstr("xtend")));
}

TEST(WholeSteps, AreNotRefutedForBeingTakenAsCounts) {
  const Curve curve = Table({60, 120, 240, 480, 960}, test::Power(2));
  EXPECT_EQ(Judge(Curve(curve).Named("dt (s)"), OrderOfMethod(2)).verdict, kHolds);
  EXPECT_EQ(Judge(curve, ParseRate("O(dt)")).verdict, kHolds);
  EXPECT_EQ(Judge(curve, ParseRate("O(dt^3)")).verdict, kRefuted);
  const Judgement unnamed = Judge(Curve(curve).Named("tau"), OrderOfMethod(2));
  EXPECT_EQ(unnamed.verdict, kInconclusive);
  EXPECT_THAT(ToString(unnamed), HasSubstr("Limit::kZero"));
  EXPECT_EQ(Judge(curve, OrderOfMethod(2, {.declared = {.limit = Limit::kInfinity}})).verdict,
            kRefuted);
}

}  // namespace
}  // namespace ratecheck
