#include <gmock/gmock.h>

#include "end_to_end/own_program.h"
#include "support/small_claim.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

// The values of kScript, for every size and seed that it gets.
const std::string kTableScript = R"(echo "$*" >>calls
echo "seed n error"
for seed in $(echo $2 | tr , ' '); do for n in $(echo $1 | tr , ' '); do
  awk "BEGIN { print $seed, $n, (1 + ($seed + $n % 7) % 11 / 1000) / $n^$3 }"
done; done
)";

const std::string kCurveClaim = Replaced(kCommandClaim, "format = 2", "format = 3");

TEST_F(OwnProgram, ATableGivesWhatAProcessForEachPointGives) {
  const auto checks = [&] {
    return Ratecheck("verify my.toml --json").Json()["claims"][0]["checks"];
  };
  const auto point_by_point = checks();
  folder.Write("run.sh", kTableScript);
  for (const auto& [words, processes] : std::vector<std::pair<std::string, std::size_t>>{
           {R"("{sizes}", "{seed}")", 16},
           {R"("1,10,100,500,1000,10000", "{seed}")", 16},
           {R"("{n}", "{seeds}")", 8},
           {R"("{sizes}", "{seeds}")", 2}}) {
    folder.Write("my.toml", Replaced(kCurveClaim, R"("{n}", "{seed}")", words));
    const std::size_t before = Calls();
    EXPECT_EQ(checks(), point_by_point) << words;
    EXPECT_EQ(Calls() - before, processes) << words;
  }
}

TEST_F(OwnProgram, ATableWithoutASizeIsAFailure) {
  folder.Write("run.sh", kTableScript);
  folder.Write("my.toml", Replaced(kCurveClaim, "{n}", "10,100,999,10000"));
  EXPECT_THAT(Ratecheck("verify my.toml").err, HasSubstr("at n = 1000, and the nearest is at 999"));
  folder.Write("my.toml",
               Replaced(Replaced(kCurveClaim, "{n}", "{sizes}"), "format = 3", "format = 1"));
  EXPECT_EQ(Ratecheck("verify my.toml").code, 0);
}

TEST_F(OwnProgram, ASecondValueAtAWantedSizeIsAFailure) {
  folder.Write("my.toml", Replaced(kCurveClaim, "{n}", "{sizes}"));
  for (const auto& [size, code] : {std::pair(100, 4), {101, 0}}) {
    folder.Write("run.sh", kTableScript + fmt::format("echo $2 {0} 5; echo $2 {0} 6", size));
    const Outcome outcome = Ratecheck("verify my.toml");
    EXPECT_EQ(outcome.code, code) << outcome.err;
    EXPECT_EQ(outcome.err.find("a second, different error") != std::string::npos, code == 4);
  }
}

TEST_F(OwnProgram, AFigureDrawsAProgramBesideAFormula) {
  folder.Write("figure.toml", R"(format = 3
[[figure]]
id = "drawn"
title = "Two powers"
command = ["sh", "run.sh", "{n}", "3", "{power}"]
sweep = "n"
parameters.power = 1
budget.quick.sizes = [7, 49]
curve = [
  { label = "=slow", y = "error" },
  { label = "fast, scaled", y = "n * error", parameters.power = 2 },
  { label = "theory", y = "2 / n" },
]
)");
  ASSERT_EQ(Ratecheck("verify figure.toml --plot data.csv").code, 0);
  EXPECT_THAT(Contents(folder.path() / "data.csv"),
              testing::AllOf(HasSubstr("error,'=slow,7,0.143286,"),
                             HasSubstr("\"fast, scaled\",7,0.1432858,"),
                             HasSubstr("theory,49,0.04081632653")));
}

TEST_F(Program, FiguresAndClaimsTakeGlobsOfTables) {
  std::filesystem::create_directory(folder.path() / "runs [old]");
  for (const int seed : {1, 2, 3}) {
    folder.Write(fmt::format("runs [old]/seed-{}.csv", seed),
                 fmt::format("n,L2 error\n10,{0}e-1\n100,{0}e-2\n1000,{0}e-3\n", seed));
  }
  folder.Write("runs [old]/c.toml", R"(format = 3
[[claim]]
id = "claim"
statement = "It is level."
expect = "refuted"
file = "seed-*.csv"
sweep = "n"
predict."L2 error" = { rate = "Theta", exponent = 0 }
[[figure]]
id = "figure"
title = "Seeds"
file = "seed-?.csv"
sweep = "n"
curve = [{ label = "runs", y = "L2 error" }, { label = "1/n", y = "1 / n", through = "runs" }]
)");
  const auto results = Ratecheck("verify runs*/c.toml --json").Json();
  EXPECT_EQ(results["claims"][0]["checks"][0]["points"][0]["replicates"], 3);
  EXPECT_EQ(results["figures"][0]["replicates"], 3);
  for (const auto& curve : results["figures"][0]["curves"])
    EXPECT_NEAR(curve["points"][2]["mean"], 2e-3, 1e-15);
}

}  // namespace
}  // namespace ratecheck::test
