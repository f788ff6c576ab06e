#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "claims/plans.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "support/property.h"
#include "support/small_claim.h"

namespace ratecheck::rates {
namespace {

using test::kSmallClaim;
using test::PlansOf;
using test::Replaced;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ClaimFile, EachFaultNamesItsLineAndItsFix) {
  struct Fault {
    const char* from;
    const char* to;
    const char* message;
  };
  for (const Fault& fault : std::vector<Fault>{
           {"format = 1", "", "my.toml: begin the file with the line format = 3"},
           {"format = 1", "format = 4", "my.toml:1: this ratecheck reads formats up to 3"},
           {"[[claim]]", "[[claim]", "my.toml:2: not valid TOML"},
           {"[[claim]]", "[claim]", "my.toml:2: claim must be a list of tables"},
           {"statement", "statment",
            "my.toml:4: unknown key 'statment'; did you mean 'statement'?"},
           {R"(sweep = "T")", "", "my.toml:2: this table lacks the key 'sweep'"},
           {R"("linear")", R"("liner")",
            "my.toml:5: unknown experiment 'liner'; did you mean 'linear'?"},
           {R"("linear")", "7", "my.toml:5: experiment must be text"},
           {R"(sweep = "T")", R"(sweep = "t")", "sweeping t changes no parameter"},
           {"alpha = 1.5", "alpah = 1.5",
            "my.toml:7: unknown parameter 'alpah'; did you mean 'alpha'?"},
           {"alpha = 1.5", "alpha = -1", "my.toml:7: alpha is -1, but must be at least 0"},
           {"alpha = 1.5", "alpha = nan", "my.toml:7: alpha must be a finite number"},
           {"alpha = 1.5", "alpha = true", "my.toml:7: alpha must be a finite number"},
           {"alpha = 1.5", R"(alpha = "1,5")", "write decimals with a point"},
           {"alpha = 1.5", "T = 5", "my.toml:7: T is swept"},
           {"M = 2", R"(M = "T / 7")", "use ceil, floor or round"},
           {"M = 2", R"(M = "M + 1")", "my.toml:7: M depends on itself"},
           {"M = 2", R"(M = "S")", "depends on itself"},
           {"M = 2", R"(M = "bta")", "unknown name 'bta'; did you mean 'beta'?"},
           {"M = 2", R"(M = "output")", "output is a word"},
           {R"("constant")", R"("constnt")", "did you mean 'constant'?"},
           {"predict.excess_risk", "predict.risk", "my.toml:8: unknown quantity 'risk'"},
           {R"(rate = "Theta")", "", "my.toml:8: a prediction needs one of the keys"},
           {"exponent = -1", "", "my.toml:8: the rate lacks the key 'exponent'"},
           {"exponent = -1", R"(exponent = "-T")",
            "my.toml:10: exponent must be one number for all sizes"},
           {"exponent = -1", "exponent = -1\nprobability = 0.9",
            "my.toml:11: probability does not go with a rate"},
           {"exponent = -1", "exponent = -1\ntolerance = 0.3",
            "my.toml:11: the tolerance 0.3 is above the default"},
           {"exponent = -1", "exponent = -1\ntolerance = -1",
            "tolerance is -1, but must be positive"},
           {"rate = \"Theta\"\nexponent = -1", R"(compare = "faster")",
            "my.toml:8: a comparison needs a second curve"},
           {"exponent = -1", "exponent = -2/3", "Put a formula in quotes"},
           {"gives 1/T", R"(gives \tau/T)", "my.toml:4: statement has a control character"},
           {R"("Theta")", R"x("O(1/T)")x", "my.toml:10: 'O(1/T)' has the exponent already"},
           {"400, 800, 1600, 3200, 6400,", "12000,",
            "my.toml:8: a rate needs 3 sizes that span a factor of 3"},
           {"budget.quick", "budget.quik", "my.toml:11: unknown budget 'quik'"},
           {"[400,", "[0,", "my.toml:12: T is 0, but must be a whole number"},
           {"[400,", "[800,", "my.toml:12: T = 800 comes twice"},
           {"400, 800, 1600, 3200, 6400,", "", "at least 3 values of T"},
           {"replicates = 4096", "replicates = 2", "my.toml:13: replicates is '2'"},
           {"mine/last", "mine/average", "my.toml:14: the id 'mine/average' is already taken"},
           {R"(parameters.output = "last")", "",
            "my.toml:14: the control is the same as its claim"}}) {
    EXPECT_THAT([&] { PlansOf(Replaced(kSmallClaim, fault.from, fault.to)); },
                ThrowsMessage<InputError>(HasSubstr(fault.message)));
  }
  EXPECT_THAT([] { PlansOf(kSmallClaim.substr(0, kSmallClaim.find("[[claim.control]]"))); },
              ThrowsMessage<InputError>(HasSubstr("has no control")));
}

TEST(ClaimFile, ReadsAFileSavedOnWindows) {
  std::string windows = "\xef\xbb\xbf";
  for (const char c : kSmallClaim) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(PlansOf(windows)[0].simulated.sweep.setups,
            PlansOf(kSmallClaim)[0].simulated.sweep.setups);
  EXPECT_THAT([] { PlansOf(std::string("\xff\xfex\0", 4)); },
              ThrowsMessage<InputError>(HasSubstr("UTF-8")));
}

TEST(ClaimFile, AClaimLikeAnotherBringsItsSettingAndItsControls) {
  const std::string twin =
      "[[claim]]\nid = 'mine/louder'\nlike = 'mine/average'\nstatement = 'So.'\nparameters.sigma = "
      "20\n";
  const std::vector<Plan> plans = PlansOf(kSmallClaim + twin);
  ASSERT_EQ(plans.size(), 4);
  EXPECT_EQ(plans[3].result.id, "mine/louder/last");
  EXPECT_EQ(plans[3].simulated.sweep.setups,
            PlansOf(kSmallClaim, {"sigma=20"})[1].simulated.sweep.setups);
  EXPECT_THAT([&] { PlansOf(kSmallClaim + Replaced(twin, "average", "avrage")); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'mine/average'?")));
}

TEST(ClaimFile, AnyDamageGivesPlansOrAnInputError) {
  test::ExpectProperty([](const std::string& noise) {
    std::string damaged = kSmallClaim;
    damaged.replace(
        static_cast<std::size_t>(test::AnyBetween(0, 1) * static_cast<double>(damaged.size())),
        *rc::gen::inRange(0, 20), noise.substr(0, 2));
    try {
      RC_ASSERT(!PlansOf(damaged).empty());
    } catch (const InputError& error) {
      RC_ASSERT(std::string(error.what()).starts_with("my.toml"));
    }
  });
}

std::vector<Plan> BuiltIn(const std::vector<std::string>& ids,
                          const std::vector<std::string>& assignments = {},
                          const std::string& budget = "quick") {
  return MakePlans(SelectClaims(test::Sources(), ids).claims,
                   {budget, ParseAssignments(assignments)})
      .claims;
}

TEST(BuiltInClaims, PlanAtEveryBudget) {
  for (const std::string& budget : kBudgets) {
    for (const Plan& plan : BuiltIn({}, {}, budget)) {
      const ClaimResult& claim = plan.result;
      const bool may_wait =
          budget == "quick" || claim.not_run_reason.find("MNIST") != std::string::npos;
      EXPECT_TRUE(plan.replicates > 0 || may_wait) << claim.id << ": " << claim.not_run_reason;
      EXPECT_EQ(claim.solver.value_or(SolverResult()).reason, "") << claim.id << " at " << budget;
    }
  }
}

TEST(BuiltInClaims, EachBelongsToAStatementOfItsPaper) {
  const Selection all = SelectClaims(test::Sources(), {});
  ASSERT_GE(all.papers.size(), 42);
  std::vector<std::string> mapped;
  for (const PaperSpec& paper : all.papers) {
    for (const Statement& statement : paper.record.statements)
      mapped.insert(mapped.end(), statement.claims.begin(), statement.claims.end());
  }
  for (const Selected& claim : all.claims) {
    const ClaimSpec& spec = claim.spec;
    EXPECT_THAT(mapped, testing::Contains(spec.record.control_of.empty() ? spec.record.id
                                                                         : spec.record.control_of));
    const auto corrects_it = [&](const Selected& other) {
      return other.spec.record.corrects == spec.record.id;
    };
    EXPECT_TRUE(spec.record.kind != kErratumKind || std::ranges::any_of(all.claims, corrects_it))
        << spec.record.id;
  }
}

TEST(BuiltInClaims, UnderAGlobThoseThatSetDoesNotSuitStandAside) {
  const std::vector<Plan> plans = BuiltIn({"quadratic/*"}, {"sigma=0.5"});
  EXPECT_EQ(plans[0].simulated.sweep.setups.begin()->second.Number("sigma"), 0.5);
  const auto swept = std::ranges::find(plans, "quadratic/variance-in-noise",
                                       [](const Plan& plan) { return plan.result.id; });
  ASSERT_NE(swept, plans.end());
  EXPECT_THAT(swept->result.not_run_reason, HasSubstr("at least 3 values of sigma"));
  EXPECT_THROW(BuiltIn({"quadratic/variance-in-noise"}, {"sigma=0.5"}), InputError);
}

TEST(BuiltInClaims, FormulasFollowSet) {
  const std::vector<Plan> plans = BuiltIn({"quadratic/rate-misaligned"}, {"alpha=2.5", "beta=1.5"});
  ASSERT_EQ(plans.size(), 3);
  EXPECT_EQ(plans[0].simulated.checks[0].As<Rate>()->exponent, -0.25);
  EXPECT_EQ(plans[1].simulated.checks[0].As<Rate>()->exponent, -0.2);
  EXPECT_NEAR(*plans[1].simulated.checks[0].As<Rate>()->tolerance, 0.05 / 3, 1e-15);
  EXPECT_EQ(plans[0].simulated.sweep.setups.at(1e6).Number("M"), 2000);
  EXPECT_EQ(plans[0].result.command,
            "ratecheck verify quadratic/rate-misaligned --budget quick --seed 1 --set alpha=2.5 "
            "--set beta=1.5");
}

TEST(BuiltInClaims, AControlStaysWrongUnderSet) {
  const std::vector<Plan> plans = BuiltIn({"random-features/bias-rate"}, {"gamma0=0.2"});
  EXPECT_EQ(plans[0].simulated.sweep.setups.at(32).Number("gamma0"), 0.2);
  EXPECT_EQ(plans[1].simulated.sweep.setups.at(32).Number("gamma0"), 0);
}

TEST(BuiltInClaims, SelectionByGlobAndById) {
  EXPECT_EQ(SelectClaims(test::Sources(), {"quadratic/rate-*aligned", "quadratic/rate-aligned"})
                .claims.size(),
            6);
  EXPECT_EQ(
      SelectClaims(test::Sources(), {"quadratic/rate-aligned/control-one-over-T"}).claims.size(),
      1);
  EXPECT_EQ(SelectClaims(test::Sources(), {}, {"*/spectrum"}).claims.size(), 2);
  EXPECT_EQ(SelectClaims(test::Sources(), {"quadratic/*"}).papers.size(), 1);
  EXPECT_EQ(SelectClaims(test::Sources(), {"quadratic/rate-*"}).papers.size(), 0);
  EXPECT_THAT([] { SelectClaims(test::Sources(), {"spectrum"}); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'random-features/spectrum'?")));
}

TEST(ClaimFile, TakesARateInText) {
  const auto plans = [](const std::string& claimed, const std::string& control) {
    return test::PlansOf(fmt::format(R"(format = 1
[[claim]]
id = "c"
statement = "s"
experiment = "linear"
sweep = "T"
define.D = "T^2"
budget.quick.sizes = [10, 100, 1000]
predict.excess_risk{}
control = [{{ id = "c/c", statement = "s", predict.excess_risk{} }}])",
                                     claimed, control));
  };
  const auto law = [](const Plan& plan) {
    const Rate& rate = *plan.simulated.checks[0].As<Rate>();
    return std::tuple(rate.order, rate.exponent, rate.declared.log_power);
  };
  const std::vector<Plan> by_text = plans(" = 'Theta(log(T)/T)'", " = 'O(n^-2)'");
  EXPECT_EQ(law(by_text[0]), std::tuple(Order::kTheta, -1, 1));
  EXPECT_EQ(law(by_text[1]), std::tuple(Order::kBigO, -2, 0));
  EXPECT_EQ(law(plans(" = 'Theta(log(T)/T)'", ".exponent = -2")[1]),
            std::tuple(Order::kTheta, -2, 1));
  EXPECT_NO_THROW(plans(" = { rate = 'Theta(1/D)', clock = 'D' }", ".exponent = -2"));
  for (const char* other : {" = 'Theta(1/D)'", " = 'Theta(1/M)'"})
    EXPECT_THAT([&] { plans(other, ".exponent = -2"); },
                ThrowsMessage<InputError>(HasSubstr("is not swept")));
}

}  // namespace
}  // namespace ratecheck::rates
