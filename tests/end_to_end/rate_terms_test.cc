// Orders, levels, geometric rates and diverged seeds, as fit and claim files take them.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Terms : public Program {
 protected:
  // The columns are x and y, for i from 0.
  void WriteTable(int count, const std::function<double(int)>& x,
                  const std::function<double(int)>& y) {
    std::string text = "x,y\n";
    for (int i = 0; i < count; ++i) text += fmt::format("{},{}\n", x(i), y(i));
    folder.Write("t.csv", text);
  }
  void WriteClaim(const std::string& prediction, const std::string& control, int format = 3,
                  const std::string& more = "") {
    folder.Write("c.toml", fmt::format(R"(format = {}
[[claim]]
id = "mine"
statement = "It converges."
file = "t.csv"
sweep = "x"
predict.y = {{ {} }}
{}
[[claim.control]]
id = "mine/control"
statement = "It does so faster."
predict.y.{}
)",
                                       format, prediction, more, control));
  }
  // Eight seeds of x^-0.5. `empty` says which cells pandas would have left so.
  void WriteSeeds(int sizes, double ratio, const std::function<bool(int seed, int i)>& empty) {
    std::string text = "x,seed,y\n";
    for (int seed = 0; seed < 8; ++seed) {
      for (int i = 0; i < sizes; ++i) {
        const double x = 10 * std::pow(ratio, i);
        const double y = (1 + 0.02 * std::sin(seed * (i + 7))) / std::sqrt(x);
        text += fmt::format("{},{},{}\n", x, seed, empty(seed, i) ? "" : fmt::to_string(y));
      }
    }
    folder.Write("t.csv", text);
  }
  [[nodiscard]] Outcome Fit(const std::string& arguments) const {
    return Ratecheck("fit t.csv --x x --y y " + arguments);
  }
};

double Index(int i) { return i; }
double Quartered(int i) { return std::pow(4, -i) * (1 + std::exp2(-i - 2)); }

TEST_F(Terms, AnOrderInStepsInCountsOrInNeither) {
  for (const int sign : {-1, 1}) {
    WriteTable(
        6, [=](int i) { return std::exp2(sign * i); }, Quartered);
    EXPECT_EQ(Fit("--order 2").code, 0);
    EXPECT_EQ(Fit("--order 2 --json").Json()["predicted"], -2 * sign);
    EXPECT_EQ(Fit("--order 3").code, 1);
    WriteClaim("order = 2", "order = 3");
    EXPECT_EQ(Ratecheck("verify c.toml").code, 0);
  }
  WriteTable(
      6, [](int i) { return std::exp2(2 - i); }, Quartered);
  EXPECT_THAT(Fit("--order 2").err, HasSubstr("--limit 0"));
  EXPECT_EQ(Fit("--order 2 --limit 0").code, 0);
  EXPECT_EQ(Fit("--order 2 --limit infinity").code, 1);
  EXPECT_THAT(Ratecheck("verify c.toml").out, HasSubstr("Declare the limit"));
  for (const char* flags : {"--order 0", "--order 2 --expect 'O(x)'", "--levels 1", "--order nan",
                            "--levels 2 --expect 'O(0.5^x)'", "--allow-diverged 1"})
    EXPECT_EQ(Fit(std::string("--limit 0 ") + flags).code, 2) << flags;
}

TEST_F(Terms, LevelsFromZero) {
  WriteTable(6, Index, Quartered);
  EXPECT_THAT(Fit("--order 2").err, HasSubstr("--levels"));
  EXPECT_EQ(Fit("--order 2 --levels 2").code, 0);
  EXPECT_EQ(Fit("--order 1 --levels 4").code, 0);
  EXPECT_EQ(Fit("--expect 'O(h^3)' --levels 2").code, 1);
  EXPECT_NEAR(Fit("--levels 2 --json").Json()["slope"], 2, 0.02);
  WriteClaim("order = 2, levels = 2", "order = 3");
  EXPECT_EQ(Ratecheck("verify c.toml").code, 0);
  WriteClaim("order = 2, levels = 2", "order = 3", 2);
  EXPECT_EQ(Ratecheck("verify c.toml").code, 0);
}

TEST_F(Terms, AGeometricRateIsJudgedFoundAndPlotted) {
  for (const int steps : {40, 3000}) {
    WriteTable(steps, Index, [](int k) { return std::pow(0.9, k) + std::pow(0.5, k); });
    EXPECT_EQ(Fit("--expect 'Theta(0.9^k)'").code, 0);
    EXPECT_EQ(Fit("--expect 'O(exp(-0.2*t))'").code, 1);
    const Outcome found = Fit("--json --plot p.svg --out report");
    EXPECT_EQ(found.code, 0);
    EXPECT_NEAR(found.Json()["factor"], 0.9, 1e-3);
    EXPECT_NEAR(found.Json()["slope"].get<double>() / (steps - 1), std::log(0.9), 1e-3);
    EXPECT_THAT(Contents(folder.path() / "p.svg"), HasSubstr("fitted factor 0.9"));
    EXPECT_EQ(Shell("ratecheck report report --out again && diff -r report again").code, 0);
    WriteClaim(R"(rate = "Theta", factor = "1 - 0.1")", "factor = 0.8");
    EXPECT_EQ(Ratecheck("verify c.toml").code, 0);
  }
  WriteTable(
      40, [](int i) { return i + 1; }, [](int i) { return 1.0 / (i + 1); });
  WriteClaim(R"(rate = "Theta", exponent = -1)", "factor = 0.5");
  EXPECT_EQ(Ratecheck("verify c.toml").code, 0);
  EXPECT_FALSE(Fit("--json").Json().contains("factor"));
  WriteTable(40, Index, [](int i) { return 1.0 / (i + 1); });
  EXPECT_THAT(Fit("").err, HasSubstr("t.csv:2: x is 0"));
}

TEST_F(Terms, EmptyCellsOfSomeSeedsAreRunsThatDiverged) {
  const std::string claim = "--expect 'Theta(x^-0.5)' ";
  for (const auto& [sizes, ratio] : {std::pair(9, 2.0), std::pair(300, 1.02)}) {
    WriteSeeds(sizes, ratio, [last = sizes](int seed, int i) { return seed < 2 && i > last / 2; });
    for (const char* layout : {"--seed-column seed", "--seed-column seed --floor fit", ""}) {
      EXPECT_THAT(Fit(claim + layout).out, HasSubstr("2 of 8 runs diverged"));
      EXPECT_EQ(Fit(claim + layout).code, 3) << layout;
    }
    EXPECT_EQ(Shell("cut -d, -f1,3 t.csv | ratecheck fit --x x --y y " + claim).code, 3);
    EXPECT_EQ(Fit(claim + "--allow-diverged 0.2").code, 3);
    EXPECT_EQ(Fit(claim + "--allow-diverged 0.25 --junit j.xml").code, 0);
    EXPECT_THAT(Contents(folder.path() / "j.xml"), HasSubstr("over the survivors only"));

    const std::string as_nan = "sed 's/,$/,nan/' t.csv | ratecheck fit --x x --y y " + claim;
    EXPECT_THAT(Shell(as_nan).err, HasSubstr("--allow-diverged"));
    EXPECT_EQ(Shell(as_nan + "--allow-diverged 0.2").code, 3);
    EXPECT_EQ(Shell(as_nan + "--allow-diverged 0.25").code, 0);

    const std::string rate = R"(rate = "Theta", exponent = -0.5)";
    WriteClaim(rate, "exponent = -1", 2);
    EXPECT_EQ(Ratecheck("verify c.toml").code, 3);
    WriteClaim(rate, "exponent = -1", 2, "ceilings.diverged = 0.25");
    EXPECT_EQ(Ratecheck("verify c.toml").code, 0);
  }
  WriteSeeds(9, 2, [](int, int i) { return i > 6; });
  EXPECT_THAT(Fit(claim).out, HasSubstr("8 of 8 runs diverged at x = 1280"));
  EXPECT_EQ(Fit(claim + "--to 1000").code, 0);
}

TEST_F(Terms, AColumnThatIsLoggedSeldomHasNotDiverged) {
  for (const auto& [sizes, ratio] : {std::pair(24, 1.4), std::pair(600, 1.01)}) {
    WriteSeeds(sizes, ratio, [](int, int i) { return i % 3 != 0; });
    const Outcome outcome = Fit("--expect 'Theta(x^-0.5)'");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, Not(HasSubstr("diverged")));
  }
}

}  // namespace
}  // namespace ratecheck::test
