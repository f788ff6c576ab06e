// No claim may pass on data that show nothing, however easy the claim.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "ratecheck/verify/judge.h"
#include "verify/curves.h"

namespace ratecheck {
namespace {

using test::Grid;
using test::kInfinity;
using test::NoisyRuns;
using test::Power;
using testing::HasSubstr;

const Claim kEasyRate = Rate{Order::kBigO, 5};
const Claim kEasyShape = Shape{Form::kNonIncreasing};
const Claim kEasyValue = Value{Relation::kAtMost, 1e9};

void ExpectInconclusive(const Curve& curve, const std::string& reason,
                        const std::vector<Claim>& claims = {kEasyRate, kEasyShape, kEasyValue}) {
  for (const Claim& claim : claims) {
    const Judgement judgement = Judge(curve, claim);
    EXPECT_EQ(judgement.verdict, Verdict::kInconclusive) << judgement;
    EXPECT_THAT(judgement.finding, HasSubstr(reason));
    EXPECT_NE(judgement.advice.text, "");
  }
}

std::vector<Replicate> GoodRuns() { return NoisyRuns(Grid(6), Power(-1), 0.01); }

TEST(BadData, TheEasyClaimsHoldOnGoodData) {
  for (const Claim& claim : {kEasyRate, kEasyShape, kEasyValue}) {
    EXPECT_TRUE(Judge(Curve::FromRuns(GoodRuns()), claim).holds());
  }
}

TEST(BadData, ValuesThatAreNotFinite) {
  for (const double bad : {std::nan(""), kInfinity, -kInfinity}) {
    ExpectInconclusive(Curve::Exact({1, 2, 4, 8}, {1, 0.5, bad, 0.1}), "size = 4");
    ExpectInconclusive(Curve::Exact({1, 2, bad, 8}, {1, 0.5, 0.2, 0.1}), "a row with size");
    ExpectInconclusive(Curve::FromMeans({1, 2, 4}, {4, 2, 1}, {0.01, bad, 0.01}), "standard error");
    std::vector<Replicate> runs = GoodRuns();
    runs[40].value = bad;
    ExpectInconclusive(Curve::FromRuns(runs), "size = 20 with seed 8");
    runs[40] = {bad, 8, 1};
    ExpectInconclusive(Curve::FromRuns(runs), "a row with size");
  }
}

TEST(BadData, ZerosAndNegatives) {
  ExpectInconclusive(Curve::Exact({1, 2, 4}, {0, 0, 0}), "exactly zero");
  ExpectInconclusive(Curve::Exact({1, 2, 4, 8}, {1, 0.5, 0.25, 0}), "exactly zero");
  ExpectInconclusive(Curve::FromRuns(NoisyRuns(
                         Grid(5), [](double) { return 0; }, 1)),
                     "exactly zero");
  EXPECT_THAT(Judge(Curve::Exact({1, 2, 4}, {1e-12, 1e-15, 0}), kEasyRate).advice.text,
              HasSubstr("round-off"));
  ExpectInconclusive(Curve::Exact({0, 2, 4}, {3, 2, 1}), "size = 0");
  ExpectInconclusive(Curve::Exact({1, 2, 4}, {3, -2, 1}), "no logarithm", {kEasyRate, kEasyShape});
}

TEST(BadData, TooLittle) {
  ExpectInconclusive(Curve(), "no measurements");
  ExpectInconclusive(Curve::Exact({1, 10}, {1, 0.1}), "needs 3 sizes", {kEasyRate, kEasyShape});
  ExpectInconclusive(Curve::Exact({10, 12, 14}, {3, 2, 1}), "factor of 3", {kEasyRate});
  ExpectInconclusive(Curve::FromRuns(NoisyRuns(Grid(9), Power(-1), 0.01, 2)), "too few");
  ExpectInconclusive(Curve::Exact({1, 2, 4, 8}, {1e-16, 2e-16, 1e-16, 3e-16}), "round-off",
                     {kEasyRate});
  ExpectInconclusive(test::Table(Grid(9), Power(-1), 0.3), "above 25%", {kEasyShape});
}

TEST(BadData, Repeats) {
  ExpectInconclusive(Curve::Exact({1, 2, 2, 4}, {4, 2, 2, 1}), "size = 2 appears twice");
  std::vector<Replicate> runs = GoodRuns();
  runs.push_back(runs[3]);
  ExpectInconclusive(Curve::FromRuns(runs), "seed 3 appears twice");
}

TEST(BadData, DivergedRunsAreCountedAndLimited) {
  std::vector<Replicate> runs = GoodRuns();
  runs[0].diverged = true;
  const Curve curve = Curve::FromRuns(runs);
  ExpectInconclusive(curve, "1 of 32 runs diverged");
  const Judgement allowed = Judge(curve, kEasyRate, {.allowed_divergence = 0.05});
  EXPECT_TRUE(allowed.holds());
  EXPECT_EQ(allowed.points[0].diverged, 1);
  EXPECT_THAT(allowed.notes, testing::Contains(HasSubstr("survivors")));
}

TEST(BadData, ColumnsOfUnequalLengthThrow) {
  EXPECT_THROW(std::ignore = Curve::Exact({1, 2, 3}, {1, 2}), std::invalid_argument);
}

}  // namespace
}  // namespace ratecheck
