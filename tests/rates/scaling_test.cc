#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "input.h"
#include "scaling/floor_rate.h"
#include "scaling/runs_table.h"

namespace ratecheck::rates {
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

double Value(const Study& study, const std::string& name) {
  return std::ranges::find(study.estimates, name, &Fitted::name)->value;
}

TEST(Floor, AnExactLawIsRecoveredOnUnevenSizes) {
  const Curve curve = Tabulated([](double x) { return 1.7 + 5 * std::pow(x, -0.3); });
  const auto [judgement, fit] = JudgeTableRate(curve, AboveAFloor(-0.3));
  EXPECT_NEAR(fit->law.floor, 1.7, 1e-6);
  EXPECT_NEAR(fit->law.coefficients[0], 5, 1e-5);
  EXPECT_EQ(judgement.verdict, Verdict::kHolds);
  EXPECT_EQ(JudgeTableRate(curve, AboveAFloor(-0.4)).judgement.verdict, Verdict::kRefuted);
}

TEST(Floor, ACurveThatNeverLevelsOffLeavesItUnidentified) {
  for (const double wobble : {0.0, 0.01}) {
    const Curve curve =
        Tabulated([&](double x) { return std::pow(x, -0.06) * (1 + wobble * std::sin(x)); });
    const Judgement judgement = JudgeTableRate(curve, AboveAFloor(-0.06)).judgement;
    EXPECT_EQ(judgement.verdict, Verdict::kInconclusive);
    EXPECT_THAT(judgement.finding, HasSubstr("floor unidentified"));
  }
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
      const Judgement judgement = JudgeTableRate(curve, AboveAFloor(exponent)).judgement;
      passes += judgement.holds() ? 1 : 0;
      false_refutations += judgement.verdict == Verdict::kRefuted ? 1 : 0;
      const double wrong = exponent + (i % 2 == 0 ? 2 : -2) * DefaultTolerance(exponent);
      false_passes += JudgeTableRate(curve, AboveAFloor(wrong)).judgement.holds() ? 1 : 0;
    }
    fmt::print("{}: of {}, {} true claims hold and {} are refuted; {} wrong ones hold\n",
               family.name, kCurves, passes, false_refutations, false_passes);
    // What calibrate asks of its worst family.
    EXPECT_LE(false_refutations, 0.025 * kCurves) << family.name;
    EXPECT_LE(false_passes, 0.01 * kCurves) << family.name;
    EXPECT_GT(passes, 0) << family.name;
  }
}

Runs RunsOfALaw(bool by_compute) {
  Runs runs{"t", {"N", "D", "loss"}, {}, {}};
  for (const double compute : {1e18, 1e19, 1e20, 1e21}) {
    for (int step = -3; step <= 3; ++step) {
      const double size = std::pow(compute, 0.45) * std::pow(1.5, step);
      const double tokens = compute / 6 / size;
      runs.points.push_back({{size, by_compute ? compute : tokens},
                             1.7 + 400 * std::pow(size, -0.34) + 410 * std::pow(tokens, -0.28)});
    }
  }
  return runs;
}

TEST(LossSurface, AStrayRunDoesNotMoveTheLaw) {
  Runs runs = RunsOfALaw(true);
  runs.points[10].value *= 1.5;
  const Study study = StudyLossSurface(runs, true, {.threads = 2});
  EXPECT_THAT(study.notes, testing::Contains(HasSubstr("50% above the law")));
  EXPECT_NEAR(Value(study, "E"), 1.7, 0.01);
  EXPECT_NEAR(Value(study, "alpha"), 0.34, 0.003);
  EXPECT_NEAR(Value(study, "beta"), 0.28, 0.003);
  EXPECT_NEAR(Value(study, "a"), 0.28 / 0.62, 0.003);
}

TEST(LossSurface, OneRatioOfTokensToSizeIsRefused) {
  Runs runs = RunsOfALaw(false);
  for (LawPoint& point : runs.points) point.sizes[1] = 20 * point.sizes[0];
  EXPECT_THAT([&] { StudyLossSurface(runs, false, {}); },
              testing::ThrowsMessage<BadData>(HasSubstr("cannot be told apart")));
}

TEST(LossSurface, TwoValuesOfASizeAreRefused) {
  for (const std::size_t term : {0U, 1U}) {
    Runs runs = RunsOfALaw(false);
    for (bool large = false; LawPoint & point : runs.points)
      point.sizes[term] = std::exchange(large, !large) ? 1e9 : 1e8;
    EXPECT_THAT([&] { StudyLossSurface(runs, false, {}); },
                testing::ThrowsMessage<BadData>(HasSubstr("only two values")));
  }
}

TEST(Isoflop, RoundingSplitsNoBudgetAndADivergedRunIsNamed) {
  Runs runs = RunsOfALaw(true);
  for (LawPoint& point : runs.points) point.sizes[1] *= 1 + 1e-5 * std::sin(point.value);
  EXPECT_EQ(StudyIsoflop(runs).minima.size(), 4);
  EXPECT_THAT(StudyIsoflop(runs).notes, testing::IsEmpty());
  runs.points[6].value = 9;
  EXPECT_THAT(StudyIsoflop(runs).notes, testing::Contains(HasSubstr("a loss of 9")));
}

TEST(Isoflop, FindsTheExponentOfTheLawAndNamesABudgetWithoutAMinimum) {
  Runs runs = RunsOfALaw(true);
  for (const double size : {1e3, 2e3, 4e3}) runs.points.push_back({{size, 1e22}, 1 / size});
  const Study study = StudyIsoflop(runs);
  EXPECT_NEAR(Value(study, "a"), 0.28 / 0.62, 0.002);
  EXPECT_THAT(study.notes, testing::ElementsAre(HasSubstr("1e+22 has no minimum")));
}

}  // namespace
}  // namespace ratecheck::rates
