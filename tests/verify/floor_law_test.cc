#include <gmock/gmock.h>

#include <fmt/format.h>

#include <cmath>
#include <random>
#include <utility>

#include "ratecheck/gtest.h"
#include "ratecheck/verify/law.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using testing::HasSubstr;

const std::vector<double> kUneven = {10, 25, 40, 130, 300, 1100, 2000, 9000, 20'000, 70'000};

template <typename Function>
Curve Tabulated(Function y) {
  std::vector<double> values(kUneven.size());
  std::ranges::transform(kUneven, values.begin(), y);
  return Curve::Exact(kUneven, values);
}

Rate AboveAFloor(double exponent) {
  return {.exponent = exponent, .declared = {.unknown_floor = true}};
}

TEST(Floor, AnExactLawIsRecoveredOnUnevenSizes) {
  const Curve curve = Tabulated([](double x) { return 1.7 + 5 * std::pow(x, -0.3); });
  const auto fit = FitFloorLaw(curve, AboveAFloor(-0.3));
  EXPECT_NEAR(fit->law.floor, 1.7, 1e-6);
  EXPECT_NEAR(fit->law.coefficients[0], 5, 1e-5);
  EXPECT_THAT(curve, HasRate("Theta(n^-0.3)", {.declared = {.unknown_floor = true}}));
  EXPECT_EQ(Judge(curve, AboveAFloor(-0.4)).verdict, Verdict::kRefuted);
}

TEST(Floor, OfZeroIsAnAnswerUnlessScatterCouldHideAnother) {
  const auto curve = [](double wobble) {
    return Tabulated([&](double x) { return std::pow(x, -0.06) * (1 + wobble * std::sin(x)); });
  };
  EXPECT_EQ(Judge(curve(0), AboveAFloor(-0.06)).verdict, Verdict::kHolds);
  EXPECT_EQ(FitFloorLaw(curve(0), AboveAFloor(-0.06))->Floor().value, 0);
  const Judgement judgement = Judge(curve(0.01), AboveAFloor(-0.06));
  EXPECT_EQ(judgement.verdict, Verdict::kInconclusive);
  EXPECT_THAT(judgement.finding, HasSubstr("floor unidentified"));
}

TEST(Floor, MayBeReachedFromEitherSideAndHaveEitherSign) {
  for (const double floor : {0.9, -0.9}) {
    for (const double coefficient : {1.5, -1.5}) {
      const auto law = [=](double x) { return floor + coefficient / std::sqrt(x); };
      const LawFit fit = FitFloorLaw(Tabulated(law), AboveAFloor(-0.5)).value();
      EXPECT_NEAR(fit.law.floor, floor, 1e-6);
      EXPECT_NEAR(fit.law.coefficients[0], coefficient, 1e-5);
      for (const Curve& curve : {Tabulated(law), test::Table(test::Grid(8), law)}) {
        EXPECT_EQ(Judge(curve, AboveAFloor(-0.5)).verdict, Verdict::kHolds);
        EXPECT_EQ(Judge(curve, AboveAFloor(-1)).verdict, Verdict::kRefuted);
      }
    }
  }
}

// The squared error of a running mean, on a floor. Its checkpoints share their noise.
TEST(Floor, RealRunsGetAWideIntervalAndAreNotRefuted) {
  std::mt19937_64 bits(1);
  std::normal_distribution<double> normal;
  int with_a_slope = 0;
  for (int draw = 0; draw < 50; ++draw) {
    std::vector<Replicate> runs;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      double sum = 0;
      double before = 0;
      for (const double n : test::Grid(20, 4, 1.5)) {
        sum += std::sqrt(n - std::exchange(before, n)) * normal(bits);
        runs.push_back({n, seed, 0.002 + std::pow(sum / n, 2)});
      }
    }
    const Judgement judgement = Judge(Curve::FromRuns(runs), AboveAFloor(-1));
    EXPECT_NE(judgement.verdict, Verdict::kRefuted) << judgement;
    with_a_slope += judgement.ruled_out ? 1 : 0;
  }
  EXPECT_GT(with_a_slope, 40);
}

TEST(Floor, TheBootstrapCoversTheTrueExponent) {
  constexpr int kCurves = 60;
  std::mt19937_64 bits(1);
  std::normal_distribution<double> noise(0, 0.01);
  int covered = 0;
  double widest = 0;
  for (int i = 0; i < kCurves; ++i) {
    std::vector<LawPoint> points;
    points.reserve(kUneven.size());
    for (const double x : kUneven)
      points.push_back({{x, 1}, (1.7 + 5 * std::pow(x, -0.3)) * std::exp(noise(bits))});
    const Interval interval = FloorEstimates(FitLaw(points, {.huber = 0.02}))[2].interval;
    covered += interval.Contains(0.3) ? 1 : 0;
    widest = std::max(widest, interval.upper - interval.lower);
  }
  // A 95% interval misses more than 8 of 60 for one seed in 350.
  EXPECT_GE(covered, kCurves - 8);
  EXPECT_LT(widest, 0.2);
}

// A floor of 1, under a term that starts at 1 to 10 times that and falls at a rate of 0.15 to 0.8.
TEST(Floor, AVerdictOnTheLawSeldomErrs) {
  constexpr int kCurves = 100;
  struct Family {
    const char* name;
    double noise;
    double correction;  // At the first size. It fades as 1/sqrt(x).
  };
  std::mt19937_64 bits(1);
  std::uniform_real_distribution<double> uniform;
  std::normal_distribution<double> normal;
  for (const Family& family : {Family{"0.1% noise", 0.001, 0},
                               {"1% noise", 0.01, 0},
                               {"0.1% noise and a correction", 0.001, 0.5}}) {
    int passes = 0;
    int false_refutations = 0;
    int false_passes = 0;
    for (int i = 0; i < kCurves; ++i) {
      const double exponent = -0.15 - 0.65 * uniform(bits);
      const double start = std::pow(10, uniform(bits));
      const double correction = family.correction * (2 * uniform(bits) - 1);
      const Curve curve = Tabulated([&](double x) {
        const double term =
            start * std::pow(x / 10, exponent) * (1 + correction / std::sqrt(x / 10));
        return (1 + term) * std::exp(family.noise * normal(bits));
      });
      const Judgement judgement = Judge(curve, AboveAFloor(exponent));
      passes += judgement.holds() ? 1 : 0;
      false_refutations += judgement.verdict == Verdict::kRefuted ? 1 : 0;
      const double wrong = exponent + (i % 2 == 0 ? 2 : -2) * DefaultTolerance(exponent);
      false_passes += Judge(curve, AboveAFloor(wrong)).holds() ? 1 : 0;
    }
    fmt::print("{}: of {}, {} true claims hold and {} are refuted; {} wrong ones hold\n",
               family.name, kCurves, passes, false_refutations, false_passes);
    // What calibrate asks of its worst family.
    EXPECT_LE(false_refutations, 0.025 * kCurves) << family.name;
    EXPECT_LE(false_passes, 0.01 * kCurves) << family.name;
    EXPECT_GT(passes, 0) << family.name;
  }
}

}  // namespace
}  // namespace ratecheck
