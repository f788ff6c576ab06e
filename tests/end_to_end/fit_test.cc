#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// y at x = first * ratio^i, which `y` gets with i.
std::string Rows(double first, double ratio, int count,
                 const std::function<double(double, int)>& y) {
  std::string text = "x,y\n";
  for (int i = 0; i < count; ++i)
    text += fmt::format("{},{}\n", first * std::pow(ratio, i), y(first * std::pow(ratio, i), i));
  return text;
}

using Fit = Program;

TEST_F(Fit, EachKindOfFaultGetsItsOutcome) {
  struct Case {
    const char* kind;
    std::string table;
    const char* arguments;
    int code;
  };
  for (const auto& [kind, table, arguments, code] : std::vector<Case>{
           {"noise in a short table",
            Rows(0.4, 0.5, 5,
                 [](double x, int i) { return x * x * std::exp(0.5 * std::sin(2 * i)); }),
            "'Theta(x^2)' --limit 0 --tolerance 0.3", 3},
           {"NaN", Rows(8, 0.5, 4, [](double, int) { return NAN; }), "'Theta(x^2)' --limit 0", 2},
           {"an absurd order",
            Rows(0.4, 0.5, 5, [](double x, int) { return std::pow(30 * x, 40); }),
            "'Theta(x^2)' --limit 0", 1},
           {"zero", Rows(8, 2, 5, [](double, int) { return 0; }), "'Theta(x^-2)'", 2},
           {"round-off",
            Rows(0.4, 0.5, 11,
                 [](double x, int i) { return std::pow(x, 8) + 1e-15 * (2 + std::sin(i)); }),
            "'Theta(x^8)' --limit 0", 0},
           {"coarse meshes",
            Rows(0.5, 0.5, 9, [](double x, int) { return x * x / (1 + 60 * x * x); }),
            "'Theta(x^2)' --limit 0", 0},
           {"constant time",
            Rows(1, 4, 10, [](double, int i) { return i == 7 ? 190 : 100 + std::sin(i); }),
            "'Theta(x^2)'", 1},
           {"a floor",
            Rows(1e17, 3, 6, [](double x, int) { return 1.9 + 560 * std::pow(x, -0.14); }),
            "'Theta(x^-0.062)' --tolerance 0.005", 3},
           {"a restart",
            Rows(10, 2, 9, [](double x, int i) { return i > 6 ? 9 : 1 / x; }) +
                "1280,0.00078125\n2560,0.000390625\n",
            "'Theta(1/x)'", 0},
           {"empty cells", Rows(10, 2, 9, [](double x, int) { return 1 / x; }) + "2560,\n5000,\n",
            "'Theta(1/x)'", 0},
           {"a bound without its limit", Rows(0.4, 0.5, 5, [](double x, int) { return x; }),
            "'O(x^2)'", 2}}) {
    folder.Write("t.csv", table);
    const Outcome outcome = Ratecheck(fmt::format("fit t.csv --x x --y y --expect {}", arguments));
    EXPECT_EQ(outcome.code, code) << kind << '\n' << outcome.out << outcome.err;
    EXPECT_EQ(outcome.out.empty(), code == 2) << kind;
  }
  EXPECT_EQ(Snapshot(folder.path()).size(), 1);
}

TEST_F(Fit, WithoutAClaimItGivesTheExponent) {
  folder.Write("t.csv", Rows(10, 2, 7, [](double x, int) { return 3 + std::pow(x, -0.7); }));
  const auto json =
      Shell("gzip <t.csv | ratecheck fit --x 1 --y 2 --floor 3 --json --plot p.svg --out r").Json();
  EXPECT_TRUE(json["verdict"].is_null());
  EXPECT_NEAR(json["slope"], -0.7, 1e-9);
  EXPECT_THAT(Contents(folder.path() / "p.svg"), HasSubstr("fitted slope -0.700"));
  EXPECT_EQ(Ratecheck("report r --out again").code, 0);
  EXPECT_EQ(Snapshot(folder.path() / "again"), Snapshot(folder.path() / "r"));
  EXPECT_NEAR(Ratecheck("fit t.csv --x x --y y --floor fit --json").Json()["floor"], 3, 1e-6);
  EXPECT_EQ(Ratecheck("fit t.csv --x x --y y --to 20").code, 3);
}

TEST_F(Fit, SeveralFilesAreSeedsOrGroups) {
  for (int seed = 1; seed <= 4; ++seed)
    folder.Write(fmt::format("{}.csv", seed),
                 Rows(10, 3, 7, [&](double x, int) { return (1 + 0.1 * seed) / x; }));
  const auto json = Ratecheck("fit ?.csv --x x --y y --expect 'Theta(1/x)' --json").Json();
  EXPECT_EQ(json["verdict"], "holds");
  EXPECT_EQ(json["points"][0]["replicates"], 4);
  EXPECT_NEAR(json["points"][0]["mean"], 0.125, 1e-12);
  EXPECT_EQ(Ratecheck("fit ?.csv --x x --y y --group file --json").Json()["groups"].size(), 4);
  EXPECT_THAT(Ratecheck("fit 1.csv ./1.csv --x x --y y").err, HasSubstr("given twice"));
}

TEST_F(Fit, AGroupWithoutValuesDoesNotPass) {
  folder.Write("t.csv", "n,m,y\n1,a,1\n10,a,0.1\n100,a,0.01\n1,b,\n10,b,\n100,b,\n");
  const std::string fit = "fit t.csv --x n --y y --group m --out r --plot p.svg ";
  for (const char* more : {"", "--floor fit", "--expect 'Theta(1/n)' --junit j.xml"}) {
    const Outcome outcome = Ratecheck(fit + more);
    EXPECT_EQ(outcome.code, 3) << outcome.err;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("m = b[^\n]*every cell of y is empty"));
    EXPECT_EQ(Ratecheck("report r --out again").code, 0);
  }
  EXPECT_EQ(Ratecheck(fit + "--expect 'Theta(1/n)' --where m=a").code, 0);
}

TEST_F(Fit, NamesStayTextAndChooseNoPath) {
  const std::string name = "../../<b>|&\"'$(touch x)";
  const std::string cell = R"csv("../../<b>|&""'$(touch x)")csv";
  std::string table = fmt::format("n,{0},g\n", cell);
  for (const int n : {10, 100, 1000})
    table += fmt::format("{0},{1},{2}\n{0},1,plain\n", n, 1.0 / n, cell);
  folder.Write("t.csv", table);
  const Outcome outcome = Ratecheck(
      "fit t.csv --x n --y 2 --group g --expect 'Theta(1/n)' --out a/b/r --junit a/b/j.xml --json");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.Json()["groups"][0]["group"], "g = " + name);
  for (const auto& [path, content] : Snapshot(folder.path())) {
    if (path == "t.csv" || path.ends_with(".json")) continue;
    EXPECT_THAT(path, testing::MatchesRegex("a/b/(j.xml|r/index.md|r/plots/[a-z0-9.-]+)"));
    if (path.ends_with(".md")) {
      EXPECT_THAT(content, HasSubstr(R"(\<b>\|\&)"));
      continue;
    }
    EXPECT_THAT(content, Not(HasSubstr("<b>")));
    EXPECT_EQ(
        Shell("python3 -c 'import sys, xml.dom.minidom as m; m.parse(sys.argv[1])' " + path).code,
        0)
        << path;
  }
}

TEST_F(Fit, ANegativeLawIsPlottedByItsSize) {
  folder.Write("energy.csv", Rows(10, 2, 6, [](double x, int) { return 3 / x - 1.5; }));
  const Outcome outcome =
      Ratecheck("fit energy.csv --x x --y y --floor fit --expect 'Theta(1/x)' --plots plots");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(Contents(folder.path() / "plots/y-law.svg"), HasSubstr("measured, negated"));
}

TEST_F(Fit, AClaimFileTakesRunsThatHaveNotArrived) {
  std::string table = "level,seed,time\n";
  for (int level = 1; level <= 1024; level *= 4) {
    for (int seed = 0; seed < 40; ++seed) {
      const double time = seed < 30 ? level * level * (1 + seed / 300.0) : HUGE_VAL;
      table += fmt::format("{},{},{}\n", level, seed, time);
    }
  }
  folder.Write("times.csv", table);
  folder.Write("claims.toml", R"toml(format = 3
[[claim]]
id = "hitting"
statement = "The median time grows as the square of the level."
file = "times.csv"
sweep = "level"
predict.time = { rate = "Theta", exponent = 2, quantile = 0.5 }
[[claim.control]]
id = "hitting/linear"
statement = "It grows as the level."
predict.time.exponent = 1
)toml");
  const Outcome outcome = Ratecheck("verify claims.toml --no-report --json");
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_LT(outcome.Json()["claims"][0]["holds_within"], 0.05);
  EXPECT_GT(outcome.Json()["claims"][0]["ruled_out"][0], 1);
}

TEST_F(Fit, AnOrderInUnknownsIsNotRefutedForLackOfTheDimension) {
  folder.Write("mesh.csv", "nDoFs,e\n16,0.0625\n64,0.015625\n256,0.00390625\n1024,0.0009765625\n");
  const auto fit = [&](const std::string& flags) {
    return Ratecheck("fit mesh.csv --x ndofs --y e " + flags);
  };
  EXPECT_EQ(fit("--order 2").code, 3);
  EXPECT_THAT(fit("--order 2").out, testing::HasSubstr("--dim 2"));
  EXPECT_EQ(fit("--order 2 --dim 2").code, 0);
  EXPECT_EQ(fit("--order 2 --dim 1").code, 1);
  EXPECT_EQ(fit("--order 6").code, 1);
}

}  // namespace
}  // namespace ratecheck::test
