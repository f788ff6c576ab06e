// Runs as people have them: a few seeds, every step logged, signed errors and hitting times.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "ratecheck/verify/judge.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using enum Verdict;
using test::Grid;
using test::Power;
using testing::HasSubstr;

// SGD with the step 2 / (t + 10) on a quadratic in five dimensions, whose loss falls as 1 / t.
Curve Sgd(std::mt19937_64& bits, std::uint64_t seeds) {
  std::normal_distribution<double> normal;
  std::vector<Replicate> runs;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    std::vector<double> w(5, 1);
    for (int t = 1; t <= 2000; ++t) {
      double loss = 0;
      for (std::size_t i = 0; i < w.size(); ++i) {
        const double h = 1 + 0.5 * static_cast<double>(i);
        w[i] -= 2.0 / (t + 10) * (h * w[i] + normal(bits));
        loss += h * w[i] * w[i] / 2;
      }
      runs.push_back({static_cast<double>(t), seed, loss});
    }
  }
  return Curve::FromRuns(std::move(runs));
}

TEST(FewSeeds, FiveRunsOfSgdTellOneHalfFromTheNext) {
  constexpr int kDraws = 40;
  std::mt19937_64 bits(1);
  int near = 0;
  int rivals = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    const Judgement judgement = Judge(Sgd(bits, 5), Rate{.exponent = -1});
    ASSERT_NE(judgement.verdict, kRefuted) << judgement;
    near += judgement.holds_within.value() <= 0.25 ? 1 : 0;
    for (const double rival : {-0.5, -1.5}) rivals += judgement.ruled_out->Contains(rival) ? 0 : 1;
  }
  EXPECT_GE(near, 0.7 * kDraws);
  EXPECT_GE(rivals, 0.68 * 2 * kDraws);
}

TEST(FewSeeds, OneNoisySizeDoesNotVetoACurve) {
  std::vector<Replicate> runs = test::NoisyRuns(Grid(12), Power(-1), 0.01, 5);
  runs[10].value *= 8;
  EXPECT_EQ(Judge(Curve::FromRuns(runs), Rate{.exponent = -1, .tolerance = 0.1}).verdict, kHolds);
}

TEST(FewSeeds, ASingleRunIsToldToAddSeeds) {
  std::mt19937_64 bits(1);
  for (int draw = 0; draw < 20; ++draw) {
    const Curve run = Sgd(bits, 1);
    std::vector<double> steps;
    std::vector<double> losses;
    for (const Point& point : run.points()) {
      steps.push_back(point.size);
      losses.push_back(point.estimate.mean);
    }
    const Advice advice = Judge(Curve::Exact(steps, losses), Rate{.exponent = -1}).advice;
    EXPECT_THAT(advice.text, HasSubstr("add seeds"));
    EXPECT_GE(advice.replicate_factor, 5);
  }
}

TEST(FewSeeds, LinearTimingsRefuteAQuadraticClaim) {
  std::mt19937_64 bits(1);
  std::normal_distribution<double> normal;
  for (int draw = 0; draw < 100; ++draw) {
    const Curve timings = test::Table(Grid(5 + draw % 6, 1000),
                                      [&](double n) { return n * (1 + 0.03 * normal(bits)); });
    const Judgement judgement = Judge(timings, Rate{.exponent = 2});
    EXPECT_EQ(judgement.verdict, kRefuted) << judgement;
  }
}

TEST(SignedErrors, ANegativeBiasIsJudgedByItsSize) {
  const auto judge = [](double sign) {
    const test::Law bias = [=](double n) { return sign / n; };
    return Judge(Curve::FromRuns(test::NoisyRuns(Grid(10), bias, 0.05)), Rate{.exponent = -1});
  };
  EXPECT_EQ(judge(-1).verdict, kHolds);
  EXPECT_DOUBLE_EQ(judge(-1).rate->fit.slope, judge(1).rate->fit.slope);
  const Curve crossing = test::Table(Grid(10), [](double n) { return 1 / n - 1.0 / 100; });
  EXPECT_FALSE(Judge(crossing, Rate{.exponent = -1}).rate);
}

// The time that Brownian motion takes to reach the level a is (a / z)^2 for a standard normal z. It
// has no mean, and a share of the runs is stopped before it arrives.
TEST(HittingTimes, RunsThatHaveNotArrivedBlockOnlyAQuantileAmongThem) {
  std::mt19937_64 bits(1);
  std::normal_distribution<double> normal;
  std::vector<Replicate> stopped;
  std::vector<Replicate> whole;
  for (const double level : Grid(9, 1, 3)) {
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
      const double time = std::pow(level / normal(bits), 2);
      whole.push_back({level, seed, time});
      stopped.push_back({level, seed, time > 20 * level * level ? test::kInfinity : time});
    }
  }
  const auto judge = [](const std::vector<Replicate>& runs, std::optional<double> quantile) {
    return Judge(Curve::FromRuns(runs), Rate{.exponent = 2, .declared = {.quantile = quantile}});
  };
  EXPECT_EQ(judge(stopped, 0.5).verdict, kHolds);
  EXPECT_NEAR(judge(stopped, 0.5).rate->fit.slope, judge(whole, 0.5).rate->fit.slope, 1e-4);
  EXPECT_THAT(judge(stopped, 0.9).finding, HasSubstr("the 0.9 quantile is among them"));
  EXPECT_FALSE(judge(stopped, {}).rate);
}

}  // namespace
}  // namespace ratecheck
