#include "ratecheck/verify/baseline.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "ratecheck/verify/judge.h"

namespace ratecheck {
namespace {

using testing::Contains;
using testing::HasSubstr;

// Each run has a level and a slope of its own, so the sizes are correlated, and noise at each size.
Curve Runs(std::uint64_t seed, double constant = 1, double exponent = -0.5) {
  std::mt19937_64 bits(seed);
  std::normal_distribution<double> noise(0, 0.05);
  std::vector<Replicate> runs;
  for (std::uint64_t run = 0; run < 64; ++run) {
    const double level = noise(bits);
    const double tilt = noise(bits) / 5;
    for (int i = -3; i <= 3; ++i)
      runs.push_back({1000 * std::exp(i), run,
                      constant * std::exp(exponent * i) * (1 + level + tilt * i + noise(bits))});
  }
  return Curve::FromRuns(runs);
}

Results ResultsOf(const Curve& curve) {
  const Judgement judgement = Judge(curve, Rate{.exponent = -0.5, .tolerance = 0.2});
  return {
      .claims = {{.id = "a",
                  .verdict = judgement.verdict,
                  .checks = {{.quantity = "y", .judgement = judgement, .noise = NoiseOf(curve)}}}}};
}

TEST(Noise, MatchesTheClosedFormForCorrelatedSizes) {
  CurveNoise squares;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const CurveNoise noise = *NoiseOf(Runs(seed));
    squares = {squares.level + noise.level * noise.level / 100,
               squares.trend + noise.trend * noise.trend / 100};
  }
  // 6,400 runs give a variance to 1.8%.
  EXPECT_NEAR(squares.level / (0.05 * 0.05 * (1 + 1.0 / 7) / 64), 1, 0.07);
  EXPECT_NEAR(squares.trend / ((0.01 * 0.01 + 0.05 * 0.05 / 28) / 64), 1, 0.07);
}

TEST(Baseline, NamesWhatMovedWhileTheVerdictHeld) {
  Results baseline = ResultsOf(Runs(1));
  for (const bool records_noise : {true, false}) {
    if (!records_noise) baseline.claims[0].checks[0].noise.reset();
    const auto findings = [&](const Curve& curve) {
      return CompareResults(baseline, ResultsOf(curve)).claims[0].findings;
    };
    EXPECT_THAT(findings(Runs(2)), testing::IsEmpty());
    EXPECT_THAT(findings(Runs(2, 1.2)), testing::ElementsAre(HasSubstr("the constant rose")));
    EXPECT_THAT(findings(Runs(2, 1, -0.45)), Contains(HasSubstr("the exponent")));
  }
}

TEST(Baseline, AnotherMethodMayJudgeTheSameNumbersDifferently) {
  const Results baseline = ResultsOf(Curve::Exact({2, 8, 32, 128}, {8, 4, 2, 1}));
  Results now = baseline;
  now.claims[0].verdict = Verdict::kInconclusive;
  now.claims[0].checks[0].judgement.rate->fit.slope += 0.1;
  EXPECT_EQ(CompareResults(baseline, now).Count(Change::kMoved), 1);
  now.build.method = kMethodVersion;
  const Changes changes = CompareResults(baseline, now);
  EXPECT_EQ(changes.Count(Change::kUnchanged), 1);
  EXPECT_THAT(changes.claims[0].findings, Contains(HasSubstr("the verdict went from")));
  now.claims[0].checks[0].judgement.points[3].estimate.mean *= 1.2;
  EXPECT_EQ(CompareResults(baseline, now).Count(Change::kMoved), 1);
}

TEST(Baseline, SaysWhereNoiseCouldHideAChange) {
  Results results = ResultsOf(Runs(1));
  EXPECT_THAT(CompareResults(results, results).notes, testing::IsEmpty());
  // Two such runs differ by 7% as a rule, so 20% is under three standard errors.
  results.claims[0].checks[0].noise->level = 0.05;
  const Changes changes = CompareResults(results, results);
  EXPECT_TRUE(changes.claims[0].too_noisy);
  EXPECT_THAT(changes.notes, testing::ElementsAre(HasSubstr("could hide a change of 20%")));
}

TEST(Baseline, AllowsForTheNumberOfClaims) {
  Results before;
  Results after;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    for (Results* results : {&before, &after}) {
      results->claims.push_back(ResultsOf(Runs(2 * seed + (results == &after ? 1 : 0))).claims[0]);
      results->claims.back().id = std::to_string(seed);
    }
  }
  EXPECT_EQ(CompareResults(before, after).Count(Change::kUnchanged), 500);
}

TEST(Baseline, SettingsCountWhereBothSidesHaveThem) {
  const auto change = [](const std::vector<Setting>& before, const std::vector<Setting>& after) {
    Results baseline = ResultsOf(Runs(1));
    Results now = baseline;
    baseline.claims[0].setting = before;
    now.claims[0].setting = after;
    return CompareResults(baseline, now).claims[0];
  };
  EXPECT_EQ(change({{"eta", "2", {}, true}}, {{"eta", "1"}}).change, Change::kIncomparable);
  const ClaimChange new_key = change({}, {{"eta", "1", {}, true}});
  EXPECT_TRUE(new_key.change == Change::kUnchanged && new_key.findings.empty());
  const ClaimChange stated = change({}, {{"eta", "1"}});
  EXPECT_EQ(stated.change, Change::kUnchanged);
  EXPECT_THAT(stated.findings, testing::ElementsAre("eta was not set, and is 1"));
}

TEST(Baseline, VerdictsAndSizesAreNeverPassedOver) {
  const Results baseline = ResultsOf(Runs(1));
  const auto change = [&](std::uint64_t seed, const auto& edit) {
    Results now = ResultsOf(Runs(seed));
    edit(now.claims[0]);
    return CompareResults(baseline, now).claims[0].change;
  };
  EXPECT_EQ(change(2, [](ClaimResult& c) { c.verdict = Verdict::kRefuted; }), Change::kMoved);
  EXPECT_EQ(change(2, [](ClaimResult& c) { c.verdict = Verdict::kInconclusive; }),
            Change::kUnchanged);
  EXPECT_EQ(change(1, [](ClaimResult& c) { c.verdict = Verdict::kInconclusive; }), Change::kMoved);
  EXPECT_EQ(change(2, [](ClaimResult& c) { c.checks[0].judgement.points[3].estimate.mean = NAN; }),
            Change::kMoved);
  EXPECT_EQ(change(2, [](ClaimResult& c) { c.checks[0].judgement.points.pop_back(); }),
            Change::kIncomparable);
  EXPECT_EQ(change(2, [](ClaimResult& c) { c.verdict.reset(); }), Change::kMissing);
}

}  // namespace
}  // namespace ratecheck
