#include <gmock/gmock.h>

#include "claims/plans.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using test::kSmallClaim;
using test::Replaced;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ClaimFile, FormatOneKeepsItsOwnUseOfNamesThatLaterBecameKeys) {
  const std::string file =
      Replaced(Replaced(kSmallClaim, "sigma = 10", R"(sigma = "noise * at")"), "[claim.predict",
               "define = { noise = 5, at = 2 }\n[claim.predict");
  EXPECT_EQ(test::PlansOf(file)[0].simulated.sweep.setups,
            test::PlansOf(kSmallClaim)[0].simulated.sweep.setups);
  EXPECT_EQ(test::PlansOf(file, {"noise=3"})[0].simulated.sweep.setups.at(400).Number("sigma"), 6);
  const std::string swept = Replaced(Replaced(kSmallClaim, R"(sweep = "T")", R"(sweep = "start")"),
                                     "M = 2", R"(M = 2, T = "start")");
  EXPECT_EQ(test::PlansOf(swept)[0].simulated.sweep.setups,
            test::PlansOf(kSmallClaim)[0].simulated.sweep.setups);
}

TEST(ClaimFile, ASweptOrSearchedNameThatHasSinceBecomeAKeyStaysItsOwn) {
  const auto at_400 = [](int format, const std::string& sweep, const std::string& lines) {
    std::string file = Replaced(kSmallClaim, "format = 1", fmt::format("format = {}", format));
    file = Replaced(Replaced(file, R"(sweep = "T")", fmt::format("sweep = '{}'\n{}", sweep, lines)),
                    "M = 2", fmt::format("M = 2, T = '{}'", sweep));
    return test::PlansOf(file)[0].simulated.sweep.setups.at(400);
  };
  EXPECT_EQ(at_400(1, "since", "").Number("since"), 0);
  EXPECT_EQ(at_400(2, "since", "").Number("since"), 400);
  EXPECT_EQ(at_400(2, "batch", "").Number("batch"), 1);
  EXPECT_EQ(at_400(3, "batch", "").Number("batch"), 400);
  const std::string search =
      R"(search = { over = "warmup", minimize = "excess_risk", from = 1, to = 4, count = 3 })";
  EXPECT_EQ(at_400(2, "n", search).Number("warmup"), 0);
  EXPECT_EQ(at_400(3, "n", search).Number("warmup"), 2);
}

TEST(ClaimFile, ADefinitionThatWasMeantAsAParameterIsAnError) {
  const auto with = [](const std::string& parameters, const std::string& lines) {
    return [=] {
      test::PlansOf(Replaced(Replaced(kSmallClaim, "sigma = 10", parameters), "[claim.predict",
                             lines + "\n[claim.predict"));
    };
  };
  const auto unused = ThrowsMessage<InputError>(HasSubstr("move it to the parameters"));
  EXPECT_THAT(with("sigma = 10", "define.warmup = 5"), unused);
  EXPECT_THAT(with("optimizer = 'momentum'", "define.momentum = 0.5"), unused);
  EXPECT_NO_THROW(with("optimizer = 'w -= momentum * g'", "define.momentum = 0.5")());
  const auto both = ThrowsMessage<InputError>(HasSubstr("both a parameter and a definition"));
  EXPECT_THAT(with("sigma = 'batch', batch = 2", "define.batch = 4"), both);
  EXPECT_THAT(with("sigma = 'batch'", "define.batch = 4\nother.parameters.batch = 8"), both);
}

// The linear experiment as a later release may have it.
class LaterKeys : public testing::Test {
 protected:
  LaterKeys() {
    Experiment linear = test::Linear();
    linear.keys.insert(linear.keys.end(),
                       {{"bunch", "1", Domain::Whole(1, 100), Role::kData, ""},
                        {"items", "bunch * T", Domain::AtLeast(0), Role::kData, ""},
                        {"rule", "sgd", Domain::Text(), Role::kData, ""}});
    linear.derived.push_back({"epochs", "", [](const rates::Setup&) { return 1.0; }});
    linear.quantities.push_back({"spare_risk", "", Shown::kOnRequest});
    sources_ = AsSources({linear});
  }

  // `lines` are added to the small claim.
  Plan PlanWith(int format, const std::string& lines, const std::vector<std::string>& set = {}) {
    std::string file = Replaced(kSmallClaim, "format = 1", fmt::format("format = {}", format));
    file = Replaced(Replaced(file, "sigma = 10", R"(sigma = "level")"), "[claim.predict",
                    lines + "\n[claim.predict");
    return MakePlans({{ParseClaimFile(file, "my.toml", sources_).claims[0]}},
                     {.assignments = ParseAssignments(set)})
        .claims[0];
  }

  static rates::Setup At400(const Plan& plan) { return plan.simulated.sweep.setups.at(400); }

 private:
  SourceSet sources_;
};

TEST_F(LaterKeys, YieldToAFilesOwnNamesInEveryFormat) {
  const std::string own =
      R"(define = { bunch = 2.5, rule = 2, epochs = 3, level = "bunch * rule * epochs" })";
  const rates::Setup setup = At400(PlanWith(3, own));
  for (const int format : {1, 2}) EXPECT_EQ(At400(PlanWith(format, own)), setup);
  EXPECT_EQ(setup.Number("sigma"), 15);
  EXPECT_EQ(setup.Number("bunch"), 1);
  EXPECT_EQ(setup.Number("items"), 400);
  EXPECT_EQ(setup.Word("rule"), "sgd");

  const rates::Setup changed = At400(PlanWith(2, own, {"bunch=0.5", "rule=4"}));
  EXPECT_EQ(changed.Number("sigma"), 6);
  EXPECT_EQ(changed.Number("bunch"), 1);
}

TEST_F(LaterKeys, LeaveAFileItsObservations) {
  const Plan observed = PlanWith(2, R"(define = { level = 1, spare_risk = 2 }
observe.scaled = "spare_risk * excess_risk")");
  EXPECT_THAT(observed.simulated.sweep.Inputs("scaled"), testing::ElementsAre("excess_risk"));
}

TEST_F(LaterKeys, AreRecordedAndMayBeUsedInEveryFormat) {
  EXPECT_THAT(PlanWith(3, "define.level = 1").result.setting,
              Contains(Setting{"bunch", "1", {}, true}));
  EXPECT_THAT(
      PlanWith(3, "define = { bunch = 7, level = 'bunch' }").result.setting,
      testing::IsSupersetOf({Setting{"bunch", "7"}, Setting{"parameters.bunch", "1", {}, true}}));
  const Plan set = PlanWith(1, "define.level = 1\nother.parameters.bunch = 2", {"bunch=4"});
  EXPECT_THAT(set.result.setting, Contains(Setting{"bunch", "4"}));
  EXPECT_EQ(At400(set).Number("items"), 1600);
  EXPECT_EQ(set.simulated.sweep.other_setups.at(400).Number("items"), 800);
}

}  // namespace
}  // namespace ratecheck::rates
