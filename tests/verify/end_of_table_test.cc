// What spoils the last rows of a table, although the method has its order.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "ratecheck/verify/judge.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using test::Grid;
using test::Table;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using enum Verdict;

Judgement OfOrder(const Curve& errors, double order) {
  return Judge(errors, Rate{.exponent = order, .declared = {.limit = Limit::kZero}});
}

double Uniform(std::mt19937_64& bits, double low, double high) {
  return std::uniform_real_distribution(low, high)(bits);
}

TEST(FinestGrid, IsNamedAndNeverRefutesTheTrueOrder) {
  std::mt19937_64 bits(1);
  int holds = 0;
  for (int trial = 0; trial < 240; ++trial) {
    const int order = 1 + trial % 3;
    const std::vector<double> steps = Grid(3 + trial % 5, 0.2, 0.5);
    const double next = Uniform(bits, -0.5, 1);
    const auto error = [=](double h) { return std::pow(h, order) * (1 + next * h); };
    const Judgement judgement =
        OfOrder(Table(steps, [&](double h) { return error(h) - error(steps.back() / 2); }), order);
    EXPECT_NE(judgement.verdict, kRefuted) << judgement;
    EXPECT_THAT(judgement.notes, Contains(HasSubstr("finest grid"))) << judgement;
    holds += judgement.holds() ? 1 : 0;
  }
  // Most real tables that steepen have an exact solution, so this reading has low odds.
  EXPECT_GT(holds, 110);
}

TEST(FinestGrid, IsNotSuspectedOfATableThatSettles) {
  const Curve errors = Table(Grid(5, 0.2, 0.5), [](double h) { return h * h * (1 - h); });
  EXPECT_THAT(OfOrder(errors, 2).notes, Not(Contains(HasSubstr("finest grid"))));
}

TEST(RoundOff, IsExcludedInAnyUnits) {
  for (const double unit : {1e-12, 1.0, 1e9}) {
    const Curve errors = Table(Grid(11, 0.5, 0.5), [=](double h) {
      return unit * (std::pow(h, 6) + 1e-15 * (2 + std::sin(1 / h)));
    });
    const Judgement judgement = OfOrder(errors, 6);
    EXPECT_EQ(judgement.verdict, kHolds) << judgement;
    EXPECT_THAT(judgement.notes, Contains(HasSubstr("excludes 4 of 11")));
    EXPECT_EQ(OfOrder(errors, 5).verdict, kRefuted);
  }
}

TEST(RoundOff, SmallUnitsAloneAreNone) {
  for (const double unit : {1e-11, 1e-15, 1e-30}) {
    const Judgement judgement =
        OfOrder(Table(Grid(8, 1, 0.5), [=](double h) { return unit * std::sqrt(h); }), 0.5);
    EXPECT_EQ(judgement.verdict, kHolds) << judgement;
    EXPECT_THAT(judgement.notes, Not(Contains(HasSubstr("round-off"))));
  }
}

TEST(RoundOff, OfSinglePrecisionIsNamedAndNeverRefutesTheTrueOrder) {
  std::mt19937_64 bits(2);
  for (int trial = 0; trial < 360; ++trial) {
    const int order = 1 + trial % 4;
    const double floor = 1e-7 * std::exp(Uniform(bits, -1, 3));
    const double scatter = trial % 3 * 0.4;
    // The true error meets the floor at the step 1, and the table goes on for up to five rows.
    const int above = 14 / order;
    const Curve errors = Table(Grid(above + 2 + trial % 5, std::exp2(above), 0.5), [&](double h) {
      return floor * (std::pow(h, order) + std::exp(scatter * Uniform(bits, -1, 1)));
    });
    const Judgement judgement = OfOrder(errors, order);
    EXPECT_NE(judgement.verdict, kRefuted) << judgement;
    EXPECT_THAT(ToString(judgement), HasSubstr("round-off"));
  }
}

TEST(RoundOff, OfSimpsonsRuleInFloats) {
  const Curve errors = Table(Grid(12, 0.5, 0.5), [](double step) {
    const auto h = static_cast<float>(step);
    const auto f = [h](int i) { return std::exp(3 * h * static_cast<float>(i)); };
    float sum = 0;
    for (int i = 0; i * step < 1; i += 2) sum += f(i) + 4 * f(i + 1) + f(i + 2);
    return std::abs(sum * h / 3 - std::expm1(3.0) / 3);
  });
  const Judgement judgement = Judge(errors, OrderOfMethod(4));
  EXPECT_EQ(judgement.verdict, kHolds) << judgement;
  EXPECT_THAT(judgement.notes, Contains(HasSubstr("single precision")));
}

// The error at the time 1 of Heun's method for y' = rate * y.
double HeunInFloats(float rate, double step) {
  const auto h = static_cast<float>(step);
  float y = 1;
  for (int i = 0; i * step < 1; ++i) y += h * (rate * y + rate * (y + h * rate * y)) / 2;
  return std::abs(y - std::exp(static_cast<double>(rate)));
}

TEST(RoundOff, OfFloatsRefutesNoOrderWhereverTheTableStarts) {
  std::mt19937_64 bits(3);
  for (int trial = 0; trial < 200; ++trial) {
    const auto rate = static_cast<float>(Uniform(bits, 0.3, 1.5)) * (trial % 2 == 0 ? 1 : -1);
    const Curve errors = Table(Grid(4 + trial % 5, std::exp2(-2 - trial % 7), 0.5),
                               [&](double h) { return HeunInFloats(rate, h); });
    const Judgement judgement = OfOrder(errors, 2);
    EXPECT_NE(judgement.verdict, kRefuted) << judgement;
    const bool well_above =
        errors.points().front().estimate.mean > 1e-5 && errors.points().front().size > 0.002;
    EXPECT_TRUE(!well_above || Judge(errors, OrderOfMethod(2)).holds()) << judgement;
  }
}

TEST(RoundOff, ScatterAloneSaysNothingOfAFallButStillOfGrowth) {
  const Curve scatter = Curve::Exact(Grid(7), {2.1e-7, 5e-7, 4.5e-7, 9.3e-7, 5e-7, 9.8e-7, 6e-7});
  const Judgement judgement = Judge(scatter, OrderOfMethod(4));
  EXPECT_EQ(judgement.verdict, kInconclusive);
  EXPECT_THAT(judgement.advice.text, HasSubstr("as round-off does"));
  EXPECT_EQ(Judge(scatter, Rate{.exponent = 3}).verdict, kRefuted);
}

TEST(RoundOff, MayGrowAsACentralDifferenceDividesIt) {
  const Curve quotient = Table(Grid(12, 0.1, 0.1), [](double h) {
    return std::abs((std::sin(1 + h) - std::sin(1 - h)) / (2 * h) - std::cos(1.0));
  });
  EXPECT_EQ(OfOrder(quotient, 2).verdict, kHolds);
  EXPECT_EQ(OfOrder(quotient, 1).verdict, kRefuted);
}

TEST(RoundOff, MayGrowAsAForwardDifferenceDividesIt) {
  const Curve quotient = Table(Grid(12, 0.1, 0.1), [](double h) {
    return std::abs((std::sin(1 + h) - std::sin(1.0)) / h - std::cos(1.0));
  });
  EXPECT_EQ(OfOrder(quotient, 1).verdict, kHolds);
  EXPECT_THAT(OfOrder(quotient, 1).notes, Contains(HasSubstr("round-off")));
}

TEST(RoundOff, IsNotTrustedWhereTheMethodMayBeAtFault) {
  const auto stalls_at = [](double level) {
    return OfOrder(Table(Grid(14, 0.5, 0.5), [=](double h) { return h * h + level; }), 2);
  };
  EXPECT_EQ(stalls_at(1e-6).verdict, kInconclusive);
  EXPECT_THAT(stalls_at(1e-6).advice.text,
              HasSubstr("If that is round-off, use more precision, or stop at"));
  EXPECT_EQ(stalls_at(1e-2).verdict, kRefuted);

  const Curve blows_up =
      Curve::Exact(Grid(7, 1, 0.5), {1e-6, 1.6e-8, 2.5e-10, 3.9e-12, 6e-14, 1e-7, 1e3});
  EXPECT_NE(OfOrder(blows_up, 6).verdict, kHolds);
}

}  // namespace
}  // namespace ratecheck
