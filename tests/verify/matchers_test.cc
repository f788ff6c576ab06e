#include <cmath>
#include <random>
#include <set>
#include <stdexcept>

#include "ratecheck/gtest.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using test::Grid;
using test::Power;
using test::Table;
using testing::HasSubstr;
using testing::Not;

// 1 / sqrt(n), off by `spread` times a draw that is independent between sizes.
Measurement Noisy(double spread, const MeasureOptions& options, int* calls) {
  return Measure(
      Grid(11),
      [=](double n, std::uint64_t seed) {
        ++*calls;
        std::mt19937_64 bits(seed + static_cast<std::uint64_t>(n));
        return (1 + spread * std::normal_distribution()(bits)) / std::sqrt(n);
      },
      options);
}

TEST(Measure, AddsReplicatesOnlyAsNeededAndRunsNothingTwice) {
  int calls = 0;
  const Measurement measurement = Noisy(0.4, {.replicates = 16}, &calls);
  EXPECT_EQ(calls, 0);
  EXPECT_THAT(measurement, Refutes("Theta(1/n)"));
  EXPECT_EQ(calls, 11 * 16);
  const Judgement judgement = Judge(measurement, ParseRate("Theta(n^-0.5)"));
  EXPECT_TRUE(judgement.holds());
  EXPECT_GT(calls, 11 * 16);
  EXPECT_EQ(calls, 11 * judgement.points[0].replicates);
  // What an earlier claim made it run does not change a later verdict's evidence.
  EXPECT_EQ(Judge(measurement, ParseRate("Theta(1/n)")).points[0].replicates, 16);
}

TEST(Measure, ChoosesTheFirstLookFromTheSpread) {
  int calls = 0;
  EXPECT_EQ(Noisy(0.01, {}, &calls).AtLook(1).points()[0].runs.size(), 16);
  // (0.4 / 0.02)^2 = 400 replicates give 2%.
  EXPECT_NEAR(static_cast<double>(Noisy(0.4, {}, &calls).AtLook(1).points()[0].runs.size()), 400,
              150);
  EXPECT_EQ(Noisy(100, {}, &calls).AtLook(1).points()[0].runs.size(), 2048);
}

TEST(Measure, StopsAtOnceOnNotANumber) {
  int calls = 0;
  const Judgement judgement = Judge(Noisy(NAN, {}, &calls), ParseRate("O(n^9)"));
  EXPECT_EQ(judgement.verdict, Verdict::kInconclusive);
  EXPECT_EQ(calls, 11 * 16);
}

TEST(Measure, PassesTheDocumentedSeedsAndTheSizesOwnType) {
  std::set<std::uint64_t> seeds;
  const auto run = [&](auto size, std::uint64_t seed) {
    static_assert(std::is_same_v<decltype(size), int>);
    seeds.insert(seed);
    return size;
  };
  std::ignore = Measure(std::vector{1, 2, 4}, run, {.replicates = 3, .seed = 9}).AtLook(1);
  EXPECT_EQ(seeds, (std::set{ReplicateSeed(9, 0), ReplicateSeed(9, 1), ReplicateSeed(9, 2)}));
  EXPECT_NE(ReplicateSeed(9, 1), ReplicateSeed(10, 0));
  EXPECT_THROW(std::ignore = Measure(std::vector{1}, run, {.replicates = 2}),
               std::invalid_argument);
}

TEST(Measure, RecordsTheWholeSizesThatTheFunctionGot) {
  const auto inverse = [](int n) { return 1.0 / n; };
  EXPECT_THAT(Measure(Geometric(10, std::sqrt(10), 5), inverse),
              HasValue(Power(-1), {.tolerance = 1e-12}));
  EXPECT_THROW(std::ignore = Measure({1e10}, inverse), std::invalid_argument);
}

TEST(Measure, RareEventsDoNotSlipPastAValueClaim) {
  const auto success = [](double, std::uint64_t seed) { return seed % 20 != 0; };
  const auto blow_up = [](double, std::uint64_t seed) { return seed % 50 == 0 ? 1000 : 1.5; };
  int wrong_passes = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    wrong_passes += static_cast<int>(Judge(Measure({4}, success, {.replicates = 16, .seed = seed}),
                                           Value{Relation::kAtLeast, 0.99})
                                         .holds());
    wrong_passes += static_cast<int>(
        Judge(Measure({4}, blow_up, {.seed = seed}), Value{Relation::kAtMost, 2}).holds());
  }
  EXPECT_LE(wrong_passes, 4);  // 256 runs miss the blow-up once in 176 times.
  EXPECT_THAT(Measure({4, 8}, success), IsAtLeast(0.9));
  EXPECT_THAT(Measure({4, 8}, success), IsAtMost(2, {.probability = 0.999}));
}

TEST(Matchers, EachAcceptsItsOwnKindOfCurveAndNoOther) {
  const Curve falling = Table(Grid(6), Power(-1), 0.001);
  const Curve rising = Table(Grid(6), Power(1), 0.001);
  const Curve levelling = Curve::Exact({1, 2, 4, 8, 16}, {1, 2, 3, 3, 3});
  const Curve peaked = Curve::Exact({1, 2, 4, 8, 16}, {1, 2, 3, 2, 1});
  const auto expect_only = [](const auto& matcher, const Curve& good, const Curve& bad) {
    EXPECT_THAT(good, matcher);
    EXPECT_THAT(bad, Not(matcher));
  };
  expect_only(HasRate("Theta(1/n)"), falling, rising);
  expect_only(HasRate("Theta(n^-0.9)", {.tolerance = 0.2}), falling, rising);
  expect_only(Refutes("Theta(1/n)"), rising, falling);
  expect_only(IsUnimodal(), peaked, levelling);
  expect_only(IsNonIncreasing(), falling, peaked);
  expect_only(IsNonDecreasing(), levelling, peaked);
  expect_only(IsBoundedFrom(4), peaked, rising);
  expect_only(HasPlateauFrom(4), levelling, peaked);
  expect_only(HasValue(Power(-1), {.tolerance = 0.01}), falling, rising);
  expect_only(IsAtMost(1), falling, rising);
  expect_only(IsAtLeast(1), rising, falling);
  expect_only(IsFasterThan(rising), falling, rising);
  expect_only(HasSameRateAs(rising), rising, falling);
  expect_only(Refutes(rising, {Pace::kSameRate}), falling, rising);
}

TEST(Matchers, InconclusiveMatchesNeitherWay) {
  for (const Curve& curve : {Table(Grid(6), Power(-1), 0.2), Table(Grid(6), Power(NAN))}) {
    EXPECT_THAT(curve, Not(HasRate("Theta(1/n)")));
    EXPECT_THAT(curve, Not(Refutes("Theta(1/n)")));
  }
}

TEST(Matchers, AFailurePrintsTheEvidenceTheAdviceAndTheReplay) {
  int calls = 0;
  const testing::Matcher<Measurement> matcher = HasRate("Theta(n^-0.5)");
  testing::StringMatchResultListener explanation;
  EXPECT_FALSE(matcher.MatchAndExplain(Noisy(0.3, {.replicates = 4, .looks = 1, .seed = 4}, &calls),
                                       &explanation));
  EXPECT_EQ(testing::DescribeMatcher<Measurement>(matcher), "confirms Theta(n^-0.5), within 0.05");
  for (const char* part :
       {"inconclusive", "10240", "local slope", "interval [", "times the replicates",
        "--gtest_filter=Matchers.AFailurePrints", "ReplicateSeed(4, r)"}) {
    EXPECT_THAT(explanation.str(), HasSubstr(part));
  }
}

}  // namespace
}  // namespace ratecheck
