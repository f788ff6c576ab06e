// Searches and claims in two variables on a user's program, the shelf, and copies from it.
#include <gmock/gmock.h>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

TEST_F(Program, ASearchNeedsNoOtherMentionOfItsKeyOrItsQuantity) {
  folder.Write("my.toml", R"(format = 3
[[claim]]
id = "steps"
statement = "It takes 1/eps^2 steps."
command = ["awk", "BEGIN { print \"gap =\", {T} == int({T}) ? 1 / sqrt({T}) : \"none\" }"]
sweep = "eps"
search = { over = "T", whole = "T", until = "gap <= eps", from = 1, to = 100 }
predict.least_T = { rate = "Theta", exponent = -2, limit = 0 }
budget.quick.sizes = [0.1, 0.03, 0.01, 0.003]
control = [{ id = "faster", statement = "1/eps do.", predict.least_T.exponent = -1 }]
)");
  const Outcome outcome = Ratecheck("verify my.toml --json");
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_NEAR(outcome.Json()["claims"][0]["checks"][0]["points"][2]["mean"], 1112, 0.5);
}

// 1/(eta T) + eta is least at eta = T^-1/2, and at a fixed eta it levels off.
TEST_F(Program, AControlThatSetsASearchedKeyRunsAtThatValue) {
  folder.Write("my.toml", R"toml(format = 3
[[claim]]
id = "tuned"
statement = "The best step gives 1/sqrt(T)."
experiment = "algorithm"
sweep = "T"
parameters = { start = "s = 0", step = "s += eta", result = "gap = 1 / s + s / T" }
search = { over = "eta", minimize = "gap", from = 0.001, to = 1 }
predict = { gap = "Theta(T^-0.5)", best_eta = "Theta(T^-0.5)" }
budget.quick.sizes = [100, 300, 1000, 3000, 10000]
control = [{ id = "fixed", statement = "So does a fixed one.", parameters.eta = 0.5 }]
)toml");
  const Outcome outcome = Ratecheck("verify my.toml --json");
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  const auto checks = outcome.Json()["claims"][1]["checks"];
  ASSERT_EQ(checks.size(), 1);
  EXPECT_NEAR(checks[0]["points"][0]["mean"], 0.52, 1e-9);
  EXPECT_THAT(Shell("sed -i 's/gap = \"Theta(T^-0.5)\", //' my.toml; ratecheck verify my.toml").err,
              HasSubstr("leaves it nothing to predict"));
}

TEST_F(Program, NewNamesThePartsOfAPaper) {
  EXPECT_THAT(Ratecheck("new --from saga").err, HasSubstr("give one of saga/bound"));
}

const std::string kGridClaim = R"(format = 3
[[claim]]
id = "law"
statement = "Two terms."
command = ["awk", "BEGIN { print 5 / {M} + 1 / sqrt({T}) }"]
sweep = ["M", "T"]
predict.risk = { rate = "Theta", of = "M^-1 + T^-0.5" }
budget.quick.sizes = { M = { from = 10, to = 1e4, count = 7 }, T = { from = 10, to = 1e7, count = 7 } }
control = [{ id = "slower", statement = "Another.", predict.risk.of = "M^-1 + T^-3e-1" }]
)";

TEST_F(Program, AClaimInTwoVariablesGetsAMapThatSurvivesItsResults) {
  folder.Write("my.toml", kGridClaim);
  const Outcome outcome = Ratecheck("verify my.toml --out first");
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("refuted  where T^-3e-1 rules, along T"));
  EXPECT_EQ(Shell("grep -l 'the largest term' first/plots/* | wc -l").out, "2\n");
  ASSERT_EQ(Ratecheck("report first --out again").code, 0);
  EXPECT_EQ(Snapshot(folder.path() / "first"), Snapshot(folder.path() / "again"));
  EXPECT_EQ(Ratecheck("compare first again").code, 0);
}

TEST_F(Program, AClaimInTwoVariablesNamesItsFault) {
  folder.Write("my.toml", kGridClaim);
  for (const auto& [edit, message] : std::vector<std::pair<std::string, std::string>>{
           {"s/, T = { from.*}/ }/", "give each swept name its sizes"},
           {"s/of = \"M^-1 + T^-0.5\"/exponent = -1/", "a prediction is a formula"},
           {"s/M^-1 + T^-0.5/M^-1 - T^-0.5/", "must be positive"},
           {"s/M^-1 + T^-0.5/M^-1 + N^-0.5/", "unknown name 'N'"},
           {"s/1e7, count = 7/1e7, count = 2/", "from 3 to 100 sizes"}}) {
    const Outcome outcome =
        Shell("sed '" + edit + "' my.toml >bad.toml; ratecheck verify bad.toml");
    EXPECT_EQ(outcome.code, 2) << edit;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("bad.toml:"), HasSubstr(message)));
  }
}

TEST_F(Program, OnlyAllAddsTheShelfWhichGetsAGallery) {
  EXPECT_THAT(Ratecheck("verify --only 'multiple-passes/*'").err, HasSubstr("unknown claim"));
  ASSERT_EQ(Ratecheck("verify --all --only 'multiple-passes/*' --out shelf").code, 0);
  EXPECT_THAT(Contents(folder.path() / "shelf/index.md"),
              testing::ContainsRegex("img src=\"plots/multiple-passes-curves.*For a rough target"));
}

TEST_F(Program, ACopyOfABuiltInClaimRunsAsItIs) {
  const Outcome outcome =
      Shell("ratecheck new --from critical-batch/large-batches && ratecheck verify claims.toml");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("my/large-batches/control-growing-noise"));
}

}  // namespace
}  // namespace ratecheck::test
