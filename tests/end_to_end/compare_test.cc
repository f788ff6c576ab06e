#include <gmock/gmock.h>

#include <iostream>

#include "end_to_end/own_program.h"
#include "support/small_claim.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

class Compare : public Program {
 protected:
  // With three looks, so that two runs may differ in their replicates too.
  void SetUp() override {
    folder.Write("my.toml",
                 Replaced(Replaced(kSmallClaim, "400, 800, 1600, 3200, 6400, 12800, 25600",
                                   "50, 100, 200, 400, 800, 1600"),
                          "4096", "1024"));
  }

  // The risk is in proportion to sigma^2, so another sigma under the old name stands for worse
  // code.
  [[nodiscard]] Outcome AfterChangingSigma(const std::string& sigma, int seed) const {
    auto results =
        Ratecheck(fmt::format("verify my.toml --no-report --json --seed {} --set 'sigma={}'", seed,
                              sigma))
            .Json();
    const auto baseline = nlohmann::json::parse(Contents(folder.path() / "base/results.json"));
    for (const int k : {0, 1}) results["claims"][k]["setting"] = baseline["claims"][k]["setting"];
    folder.Write("new.json", results.dump());
    return Ratecheck("compare base new.json");
  }
};

TEST_F(Compare, SeedsAloneSeldomRaiseAnAlarm) {
  const Outcome outcome = Shell(
      "v='ratecheck verify my.toml --no-report --no-cache --json --seed'; for i in $(seq 100); do "
      "$v $i >a.json; $v $((i + 100)) >b.json; ratecheck compare a.json b.json >/dev/null; printf "
      "$?; done");
  std::cout << "Exit codes: " << outcome.out << '\n';
  EXPECT_EQ(outcome.out.size(), 100);
  EXPECT_GE(std::ranges::count(outcome.out, '0'), 98);
}

TEST_F(Compare, CatchesAConstantAndAnExponent) {
  ASSERT_NE(Ratecheck("verify my.toml --out base").code, 2);
  for (int seed = 2; seed <= 6; ++seed) {
    const Outcome constant = AfterChangingSigma("10*sqrt(1.2)", seed);
    EXPECT_EQ(constant.code, 1);
    EXPECT_THAT(constant.out, testing::ContainsRegex("mine/average[^\n]*the constant rose"));
    const Outcome exponent = AfterChangingSigma("10*(T/283)^0.025", seed);
    EXPECT_EQ(exponent.code, 1);
    EXPECT_THAT(exponent.out, testing::ContainsRegex("mine/average[^\n]*the exponent"));
  }
}

TEST_F(Compare, SeesEveryRowOfAGridAndBothCurvesOfAComparison) {
  folder.Write("sim.sh",
               R"(exec awk "BEGIN { print ($3 == 1 ? $(cat factor) : 1) * 1/$2 + 1/$1 }")");
  folder.Write("my.toml", R"(format = 3
[[claim]]
id = "grid"
statement = "It is 1/m^2 + 1/n."
expect = "refuted"
command = ["sh", "sim.sh", "{m}", "{n}", "1"]
sweep = ["m", "n"]
predict.loss = { rate = "Theta", of = "1/m^2 + 1/n" }
budget.quick.sizes = { m = [4, 16, 64, 256, 1024], n = [4, 64, 1024, 16384, 1e7] }
[[claim]]
id = "pair"
statement = "The first is faster."
expect = "refuted"
command = ["sh", "sim.sh", "1e99", "{n}", "{which}"]
sweep = "n"
parameters.which = 0
other.parameters.which = 1
predict.loss.compare = "faster"
budget.quick.sizes = [1, 10, 100, 1000]
)");
  ASSERT_EQ(Shell("for k in 1 3; do echo $k >factor; ratecheck verify my.toml --out $k; done; "
                  "ratecheck compare 1 1")
                .code,
            0);
  // Stored results may have a grid's ratios without its rows.
  auto stored = nlohmann::json::parse(Contents(folder.path() / "1/results.json"));
  ASSERT_EQ(stored["claims"][0]["checks"][0]["grid"].erase("rows"), 1);
  folder.Write("stored.json", stored.dump());
  EXPECT_EQ(Ratecheck("compare stored.json 1").code, 0);
  for (const char* baseline : {"1", "stored.json"}) {
    const Outcome outcome = Ratecheck(fmt::format("compare {} 3", baseline));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("moved +grid +loss with n = "));
    EXPECT_THAT(outcome.out, HasSubstr("loss of the other curve: the constant rose by 200.0%"));
  }
  ASSERT_NE(Ratecheck("verify my.toml --only grid --set n=4,32,1024,16384,1e7 --out other").code,
            2);
  EXPECT_THAT(Ratecheck("compare 3 other").out, HasSubstr("incomparable"));
}

TEST_F(Compare, ListsOtherSettingsAndOtherClaims) {
  ASSERT_EQ(
      Shell(
          "ratecheck verify my.toml --out base; ratecheck verify my.toml --set eta=0.1 --out eta; "
          "sed 's,mine/last,<b>|new,' my.toml >b.toml; ratecheck verify b.toml --out renamed; gzip "
          "-k base/results.json")
          .code,
      0);
  const Outcome eta = Ratecheck("compare base/results.json.gz eta");
  EXPECT_EQ(eta.code, 3);
  EXPECT_THAT(eta.out, HasSubstr("eta was 0.2, and is 0.1"));
  EXPECT_EQ(Ratecheck("compare base renamed --markdown s.md").code, 3);
  EXPECT_THAT(
      Contents(folder.path() / "s.md"),
      testing::AllOf(HasSubstr("1 missing, 1 added, 1 within noise"), HasSubstr("`<b>\\|new`")));
  EXPECT_EQ(Ratecheck("compare base renamed --allow-missing").code, 0);
  const std::string released = RATECHECK_SOURCE "/tests/reports/results-v1.json";
  EXPECT_EQ(Ratecheck(fmt::format("compare {0} {0}", released)).code, 0);
  EXPECT_EQ(Ratecheck("compare base --allow-missing " + released).code, 3);
}

TEST_F(Compare, OnlyWhatItsSourceCallsAPathMayDiffer) {
  folder.Write("run.sh", kScript);
  folder.Write("own.toml", Replaced(kCommandClaim, "parameters.power = 1",
                                    "parameters = { power = 1, labels = 2 }"));
  EXPECT_EQ(Shell("ratecheck verify own.toml --out two; ratecheck verify own.toml --set labels=3 "
                  "--out three; ratecheck compare two three")
                .code,
            3);

  const std::string fit = "ratecheck fit --x n --y y --expect 'Theta(1/n)' ";
  for (const char* name : {"a.csv", "b.csv"})
    folder.Write(name, "n,y\n1,1\n10,0.1\n100,0.01\n1000,0.001\n");
  EXPECT_EQ(Shell(fit + "a.csv --out a; " + fit + "b.csv --out b; ratecheck compare a b").code, 0);

  // As the first release wrote them.
  for (const std::string name : {"a", "b"}) {
    auto results = nlohmann::json::parse(Contents(folder.path() / name / "results.json"));
    ASSERT_EQ(
        results["build"].erase("method") + results["claims"][0]["setting"][0].erase("is_path"), 2);
    folder.Write(name + ".json", results.dump());
  }
  EXPECT_EQ(Ratecheck("compare a.json b.json").code, 0);
}

TEST_F(Compare, ARunWithoutVerdictsIsRefusedWithItsCause) {
  folder.Write("t.csv", "n,y\n1,1\n10,0.1\n100,0.01\n");
  const Outcome outcome = Shell(
      "f='ratecheck fit t.csv --x n --y y --out'; $f base --expect 'Theta(1/n)'; $f now; ratecheck "
      "compare base now");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("now: no claim in it has a verdict.*with --expect"));
}

TEST_F(Compare, JunitFailsWhatIsInconclusiveAndSkipsWhatWasNotRun) {
  const std::string counts =
      "python3 -c \"import xml.etree.ElementTree as x; r = x.parse('j.xml'); "
      "print(*(len(r.findall('.//' + t)) for t in ('testcase', 'failure', 'skipped')))\"";
  const auto after = [&](const char* flags) {
    return Shell(fmt::format("ratecheck verify my.toml --junit j.xml {} >/dev/null; {}", flags,
                             counts))
        .out;
  };
  EXPECT_EQ(after("--set output=last"), "2 1 0\n");
  EXPECT_EQ(after("--set eta=50"), "2 2 0\n");
  EXPECT_EQ(after("--budget deep"), "2 0 2\n");
}

}  // namespace
}  // namespace ratecheck::test
