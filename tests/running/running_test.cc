#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "claims/plans.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/running/check_claims.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using test::kSmallClaim;
using test::PlansOf;
using test::Replaced;
using test::SetupOf;
using testing::HasSubstr;

std::vector<Outcome> Copy(std::span<const Outcome> outcomes) {
  return {outcomes.begin(), outcomes.end()};
}

TEST(Runner, OutcomesDependOnTheSeedAndOnNothingElse) {
  const auto setups =
      std::vector{SetupOf("quadratic", {"M=200", "T=5000"}),
                  SetupOf("linear", {"M=200", "T=5000"}),
                  SetupOf("random-features", {"m=150", "d=201", "teacher=worst"}),
                  SetupOf("random-features", {"m=150", "d=201", "gamma0=0.1"}),
                  SetupOf("random-features", {"m=150", "d=201", "learner=min-norm"}),
                  SetupOf("quadratic", {"M=200", "T=5000", "at=77", "since=5"}),
                  SetupOf("quadratic", {"M=200", "T=5000", "form=signed"}),
                  SetupOf("sketched"),
                  SetupOf("rf-parts", {"activation=tanh", "data=sphere", "holdout=100"}),
                  SetupOf("rf-spectrum", {"m=9", "d=9", "samples=2000"})};
  Runner together({.threads = 5});
  Runner reseeded({.seed = 2});
  for (const auto& setup : setups) {
    together.Request(setup, 37);
    reseeded.Request(setup, 1);
  }
  together.Run("");
  reseeded.Run("");
  for (const auto& setup : setups) {
    Runner alone({.threads = 1});
    for (const std::size_t replicates : {3, 37}) {
      alone.Request(setup, replicates);
      alone.Run("");
    }
    EXPECT_EQ(Copy(alone.OutcomesOf(setup, 37)), Copy(together.OutcomesOf(setup, 37)));
    EXPECT_NE(Copy(reseeded.OutcomesOf(setup, 1)), Copy(together.OutcomesOf(setup, 1)));
  }
}

TEST(Jobs, LearnersShareDrawsAndLongJobsGoFirst) {
  const std::vector<Job> jobs = MakeJobs({{SetupOf("quadratic"), 0, 1},
                                          {SetupOf("quadratic", {"T=1e5"}), 0, 1},
                                          {SetupOf("quadratic", {"eta=0.01", "v0=0.1"}), 0, 1},
                                          {SetupOf("linear", {"schedule=constant"}), 0, 1}});
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs[0].setups->front().Number("T"), 1e5);
  EXPECT_EQ(jobs[1].setups->size(), 3);
}

TEST(Jobs, AnyNumberOfReadingsAreOneRun) {
  std::vector<MissingRuns> needs;
  for (int step = 1; step <= 100; ++step)
    needs.push_back({SetupOf("quadratic", {fmt::format("at={}", step)}), 0, 1});
  EXPECT_EQ(MakeJobs(needs).size(), 1);
}

TEST(Runner, RefusesWhatWouldTakeYears) {
  Runner runner({});
  runner.Request(SetupOf("quadratic", {"T=1e15", "M=1e4"}), 1);
  EXPECT_THAT([&] { runner.Run(""); }, testing::ThrowsMessage<InputError>(testing::AllOf(
                                           HasSubstr("years"), HasSubstr("the method solve"))));
}

TEST(CheckClaims, ClaimsOnOneMeasurementShareItsRuns) {
  const std::string file =
      Replaced(kSmallClaim, R"(parameters.output = "last")", "predict.excess_risk.exponent = -2");
  Runner runner({.threads = 2});
  const std::vector<ClaimResult> results = CheckClaims(PlansOf(file), runner);
  EXPECT_EQ(results[0].verdict, Verdict::kHolds);
  EXPECT_EQ(results[1].verdict, Verdict::kRefuted);
  EXPECT_EQ(runner.new_runs(), 7 * results[0].checks[0].judgement.points[0].replicates);
}

TEST(CheckClaims, AddsReplicatesOnlyToWhatIsOpen) {
  Runner runner({.threads = 2});
  const auto results = CheckClaims(PlansOf(Replaced(kSmallClaim, "4096", "256")), runner);
  EXPECT_GT(results[0].looks_used, 1);
  EXPECT_EQ(results[0].checks[0].judgement.points[0].replicates,
            256 * std::pow(4, results[0].looks_used - 1));
  EXPECT_EQ(results[1].looks_used, 1);
  EXPECT_EQ(results[1].checks[0].judgement.points[0].replicates, 256);
}

TEST(CheckClaims, DivergenceIsShownAndEndsTheLooks) {
  Runner runner({});
  const ClaimResult result =
      CheckClaims(PlansOf(Replaced(kSmallClaim, "4096", "8"), {"eta=5"}), runner)[0];
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_EQ(result.looks_used, 1);
  EXPECT_THAT(result.checks[0].judgement.finding, HasSubstr("8 of 8 runs diverged"));
}

TEST(CheckClaims, NoClaimRestsOnTheTail) {
  // With so small a model the risk is nearly all tail, which falls at the claimed rate by itself.
  Runner runner({.threads = 2});
  const auto plans =
      MakePlans(SelectClaims(test::Sources(), {"quadratic/rate-misaligned"}).claims,
                {.assignments = ParseAssignments({"M=ceil(D/20)", "T=1e4,3e4,1e5,3e5"})});
  const ClaimResult result = CheckClaims(plans.claims, runner)[0];
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_THAT(result.checks[0].judgement.finding, HasSubstr("tail_share"));
}

TEST(Progress, RedrawsOnATerminalAndPrintsLinesElsewhere) {
  std::ostringstream piped;
  std::ostringstream terminal;
  {
    const Progress plain({&piped, false}, "work", 600, 2);
    const Progress redrawn({&terminal, true}, "work", 600, 2);
  }
  EXPECT_EQ(piped.str(), "work: 0%, about 5 min left\n");
  EXPECT_EQ(terminal.str(), "\r\x1b[Kwork [....................] 0%, about 5 min left\r\x1b[K");
}

}  // namespace
}  // namespace ratecheck::rates
