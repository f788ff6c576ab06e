// Rules, batches, schedules and problems, as they are typed.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

class Kit : public Program {
 protected:
  [[nodiscard]] nlohmann::json Points(const std::string& arguments) const {
    const Outcome outcome = Ratecheck("measure --json " + arguments);
    EXPECT_EQ(outcome.code, 0) << arguments << '\n' << outcome.err;
    return outcome.Json()["points"];
  }

  [[nodiscard]] double Mean(const std::string& arguments,
                            const char* quantity = "excess_risk") const {
    return Points(arguments)[0]["quantities"][quantity]["mean"];
  }
};

TEST_F(Kit, SolvesARuleByTextOrByName) {
  const std::string run = "linear alpha=2 beta=2 M=16 T=500 schedule=constant --method solve ";
  EXPECT_NEAR(Mean(run + "eta=0.02 batch=4 'optimizer=m = 0.9*m + g; w = w - eta*m'"), 0.1196945676,
              1e-10);
  EXPECT_NEAR(Mean(run + "eta=0.05 batch=8 optimizer=nesterov momentum=0.8"), 0.0960313182, 1e-10);
  EXPECT_THAT(Ratecheck("measure " + run + "eta=1").out, HasSubstr("diverged"));
}

TEST_F(Kit, GivesATextTheKeysAndTheWeightDecayOfAName) {
  const std::string run = "quadratic eta=0.01 weight_decay=0.1 ";
  EXPECT_EQ(Mean(run + "optimizer=lion"), Mean(run + "optimizer=lion beta2=0.99"));
  EXPECT_NE(Mean(run + "optimizer=adam"), Mean(run + "optimizer=adam beta2=0.99"));
  EXPECT_EQ(Mean(run + "optimizer=momentum momentum=0.5"),
            Mean(run + "'optimizer=m = min(1, 8/M)*m + g; w = w - eta*m'"));
  EXPECT_NE(Mean(run), Mean("quadratic eta=0.01"));
}

TEST_F(Kit, SchedulesAreThoseOfTheManual) {
  const auto sum = [&](const std::string& keys) {
    return Mean("custom gradient=-t loss=w w0=0 eta=1 T=4 " + keys, "loss");
  };
  const double root = std::numbers::sqrt2 / 4;
  EXPECT_NEAR(sum("schedule=cosine"), 1 + 2 * (0.5 + root) + 3 * 0.5 + 4 * (0.5 - root), 1e-12);
  EXPECT_NEAR(sum("schedule=linear"), 1 + 2 * 0.75 + 3 * 0.5 + 4 * 0.25, 1e-12);
  EXPECT_NEAR(sum("schedule=wsd cooldown=0.5"), 1 + 2 + 3 + 4 * 0.5, 1e-12);
  EXPECT_NEAR(sum("schedule=T/t warmup=2"), 2 + 4 + 4 + 4, 1e-12);
  EXPECT_NEAR(sum("output=ema ema_decay=0.5"), 1.0 / 16 + 3.0 / 8 + 6.0 / 4 + 10.0 / 2, 1e-12);
}

TEST_F(Kit, NeitherThreadsNorTheCacheNorCompanyChangeAResult) {
  for (const std::string run :
       {"linear T=3000 batch=8", "quadratic depth=3 examples=20 order=reshuffled batch=3",
        "plrf d=20", "sketched M=6 batch=4", "custom M=3 batch=2", "random-features batch=2 n=50",
        "linear inputs=one-hot"}) {
    const std::string grid = run + " optimizer=sgd,adam --replicates 37 ";
    const nlohmann::json points = Points(grid + "--threads 1");
    EXPECT_EQ(Points(run + " optimizer=adam --replicates 37 --threads 3")[0], points[1]) << run;
    EXPECT_EQ(Points(run + " --replicates 13 --cache cache").size(), 1);
    EXPECT_EQ(Points(grid + "--cache cache"), points) << run;
  }
}

TEST_F(Kit, SaysWhenAKeyHasNoEffect) {
  EXPECT_THAT(Ratecheck("measure linear momentum=0.5").err,
              HasSubstr("momentum has no effect without optimizer=momentum or nesterov"));
  for (const std::string used : {"optimizer=sgd,nesterov", "'optimizer=w -= momentum*eta*g'"})
    EXPECT_EQ(Ratecheck("measure linear --quiet momentum=0.5 " + used).err, "");
  folder.Write("claims.toml", R"toml(format = 3
[[claim]]
id = "flat"
statement = "Momentum changes nothing."
expect = "refuted"
experiment = "linear"
sweep = "momentum"
predict.excess_risk.shape = "plateau"
budget.quick.sizes = [0.1, 0.2, 0.4, 0.8]
)toml");
  EXPECT_THAT(Ratecheck("verify claims.toml").err, HasSubstr("sweeping momentum has no effect"));
}

TEST_F(Kit, ReadsATextOfSeveralLines) {
  EXPECT_THAT(
      Ratecheck("measure custom 'gradient=z = min(1,\n 2) *\n normal()\r\n\n (w\n) \n + z'").out,
      HasSubstr("gradient=z = min(1, 2) * normal(); (w ) + z"));
}

TEST_F(Kit, ShowsTheTrainRiskOfAFixedSet) {
  EXPECT_THAT(Ratecheck("measure plrf d=8 examples=4 learner=min-norm").out,
              HasSubstr("train_risk"));
  EXPECT_THAT(Ratecheck("measure plrf d=8").out, testing::Not(HasSubstr("train_risk")));
}

TEST_F(Kit, RefusesBadInputBeforeItRuns) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"linear 'optimizer=w = w - eta*momentun*g'",
       "column 13, at 'momentun*g': unknown name 'momentun'; the text's own are T, eta, g, i, t, "
       "w; did you mean 'momentum'?"},
      {"linear optimizer=adma", "did you mean 'adam'"},
      {"linear 'schedule=1 - 2*t/T'", "but must be finite and at least 0"},
      {"linear 'schedule=1/(t - 1)'", "schedule is inf at t = 1"},
      {"linear spectrum=3-i", "but must be finite and above 0"},
      {"linear 'signal=i^-beta +'", "column 10, the end"},
      {"linear batch=0.5", "a whole number from 1 to 1e+15, or inf"},
      {"linear learner=ridge", "give examples a number"},
      {"linear optimizer=adam --method solve", "linear in w, g and its state"},
      {"linear examples=10 --method solve", "fresh examples"},
      {"quadratic optimizer=momentum --method solve", "only plain SGD"},
      {"custom batch=inf", "batch is inf, but must be a whole number"},
      {"plrf v=10 d=20", "at least d"},
      {"custom 'gradient=w + normal(1)'", "takes no argument"},
      {"random-features optimizer=adam teacher=worst", "plain SGD"}};
  for (const auto& [arguments, message] : faults) {
    const Outcome outcome = Ratecheck("measure " + arguments);
    EXPECT_EQ(outcome.code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Kit, AClaimOnPlrfCountsItsSolver) {
  folder.Write("claims.toml", R"toml(format = 3
[[claim]]
id = "plrf/descent"
statement = "While features are left to learn, the risk falls as T^-((2a + 2b - 1) / 2a)."
experiment = "plrf"
sweep = "T"
parameters = { a = 1.5, b = 0, d = 64, eta = 0.3, features = "unit-trace", batch = inf }
predict.reducible_risk.rate = "Theta"
predict.reducible_risk.exponent = "-(2*a + 2*b - 1) / (2*a)"
predict.reducible_risk.tolerance = 0.08
predict.reducible_risk.tolerance_reason = "With so few features the slope settles at -0.63."
budget.quick = { sizes = { from = 30, to = 3000, count = 7 }, replicates = 128 }
solver.sizes = { from = 100, to = 10000, count = 7 }
solver.parameters.d = 128
[[claim.control]]
id = "plrf/descent/control"
statement = "So it does with shrinking steps."
parameters.schedule = "1/sqrt(t)"
)toml");
  const Outcome outcome = Ratecheck("verify claims.toml --no-report");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("solver: holds"));
}

}  // namespace
}  // namespace ratecheck::test
