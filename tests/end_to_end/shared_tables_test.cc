// Other people's tables, which are not part of this repository.
#include <gmock/gmock.h>

#include <regex>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

class SharedTables : public Program {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kShared)) GTEST_SKIP() << "there is no " << kShared;
  }
  [[nodiscard]] Outcome Run(const std::string& command, const std::string& arguments) const {
    return Ratecheck(fmt::format("{} '{}'/{} --json", command, kShared, arguments));
  }

  static constexpr const char* kShared = RATECHECK_SOURCE "/../shared";
};

TEST_F(SharedTables, GetTheirKnownOutcomes) {
  for (
      const auto& [arguments, code] : std::vector<std::pair<std::string, int>>{
          {"cases/noisy_short_table.csv --x dt --y weak_error --expect 'Theta(x^2)' --limit 0 "
           "--tolerance 0.3",
           3},
          {"cases/nan_errors.csv --x dx --y l2_error --expect 'Theta(x^2)' --limit 0", 2},
          {"cases/order_far_too_high.csv --x h --y l2_error --expect 'Theta(x^2)' --limit 0", 1},
          {"cases/zero_error.csv --x cells --y l1_error --expect 'Theta(x^-2)'", 2},
          {"cases/round_off_floor.csv --x dt --y error --expect 'Theta(x^6)' --limit 0 --tolerance "
           "0.15",
           0},
          {"cases/pre_asymptotic.csv --x h --y stress_error --expect 'Theta(x^2)' --limit 0 "
           "--tolerance 0.15",
           0},
          {"cases/constant_time_benchmark.csv --x n --y real_time --expect 'Theta(x^2)'", 1},
          {"cases/unknown_floor.csv --x flops --y loss --expect 'Theta(x^-0.06)' --tolerance 0.005",
           3},
          {"cases/restarted_log.csv --x Step --y Value --expect 'Theta(x^-0.5)' --tolerance 0.1",
           0},
          {"cases/sparse_rows.csv --x step --y val_loss --expect 'Theta(x^-1)' --tolerance 0.1", 0},
          {"data/real/dealii_step7_q1_global.txt --x cells --y L2 --expect 'Theta(x^-1)'", 0},
          {"data/real/dealii_step7_q1_global.txt --x cells --y H1 --expect 'Theta(x^-0.5)'", 0},
          {"data/real/dealii_step10_area_degree4.txt --x cells --y error --expect 'Theta(x^-4)'",
           0},
          {"data/real/moose_mms_spatial_second.csv --x h --y error --expect 'Theta(x^3)' --limit 0",
           0},
          {"data/real/nmt_learning_curves.csv --x 'Seen Examples' --y Loss --group Model", 0},
          {"data/real/wandb_export.csv --x Step --y train/loss", 0},
          {"data/real/tensorboard_train_loss.csv --x Step --y Value", 0},
          {"data/real/lightning_metrics.csv --x step --y train_loss,val_loss", 0},
          {"data/real/hf_trainer_state.json --x step --y loss", 0}}) {
    const Outcome outcome = Run("fit", arguments);
    EXPECT_EQ(outcome.code, code) << arguments << '\n' << outcome.err;
  }
}

TEST_F(SharedTables, GiveTheirPublishedNumbers) {
  const auto copying =
      Run("fit", "data/real/google_benchmark_memcpy.json --x bytes --y real_time").Json();
  EXPECT_LT(copying["interval"][0], 1);
  EXPECT_GT(copying["interval"][1], 1);
  const auto overtrained =
      Run("fit",
          "data/real/overtraining_runs.csv --x flops --y c4_val_loss --floor fit "
          "--where dataset=rpj --where tokens_per_param=20")
          .Json();
  EXPECT_NEAR(overtrained["slope"], -0.134, 0.01);
  EXPECT_NEAR(overtrained["floor"], 1.80, 0.01);
  const auto chinchilla = Run("scaling",
                              "data/real/chinchilla_points.csv --params 'Model Size' "
                              "--compute 'Training FLOP' --y loss --drop-highest 5")
                              .Json()["estimates"];
  EXPECT_NEAR(chinchilla["alpha"]["value"], 0.347, 0.01);
  EXPECT_NEAR(chinchilla["beta"]["value"], 0.367, 0.01);
  EXPECT_NEAR(chinchilla["E"]["value"], 1.817, 0.01);
  const auto llama = Run("isoflop",
                         "data/real/llama3_isoflop_points.csv --compute compute_budget "
                         "--x training_tokens --y validation_loss")
                         .Json();
  EXPECT_NEAR(llama["estimates"]["a"]["value"], 0.537, 0.01);
}

TEST_F(SharedTables, ExactLawsComeOutExactly) {
  const auto isoflop =
      Run("isoflop", "cases/isoflop_exact.csv --compute compute --x params --y loss").Json();
  EXPECT_NEAR(isoflop["estimates"]["a"]["value"], 0.5, 1e-6);
  const Outcome scaling =
      Run("scaling", "cases/scaling_no_floor.csv --params params --tokens tokens --y loss");
  EXPECT_EQ(scaling.code, 0);
  EXPECT_EQ(scaling.Json()["estimates"]["E"]["value"], 0);
  EXPECT_NEAR(scaling.Json()["estimates"]["beta"]["value"], 0.4, 1e-6);
}

TEST_F(SharedTables, EveryListedCaseComesOutRight) {
  for (const std::string group : {"cases/", "cases/methods/", "cases/files/"}) {
    const auto cases =
        nlohmann::json::parse(Contents(fmt::format("{}/{}cases.json", kShared, group)));
    ASSERT_FALSE(cases.empty());
    for (const auto& entry : cases) {
      std::string arguments = group + entry["file"].get<std::string>();
      for (const std::string word : entry["args"]) arguments += " '" + word + "'";
      const Outcome outcome = Run("fit", arguments);
      EXPECT_THAT(entry["allowed"].get<std::vector<int>>(), testing::Contains(outcome.code))
          << arguments;
      if (entry["slope"].is_null() || outcome.code == 2) continue;
      EXPECT_NEAR(outcome.Json()["slope"], entry["slope"], entry["slope_tolerance"]) << arguments;
    }
  }
}

TEST_F(SharedTables, PublishedOrdersAreMostlyDecidedAndHardlyEverWrongly) {
  const std::string score = Shell(fmt::format("python3 '{}/orders/score' ratecheck", kShared)).out;
  std::smatch found;
  ASSERT_TRUE(std::regex_search(score, found,
                                std::regex(R"((\d+)% hold, (\d+)% .*; (\d+)% .*; (\d+) wrong)")))
      << score;
  EXPECT_GE(std::stoi(found[1]), 62);
  EXPECT_GE(std::stoi(found[2]), 80);
  EXPECT_GE(std::stoi(found[3]), 85);
  EXPECT_LE(std::stoi(found[4]), 1);
}

TEST_F(SharedTables, ATrueLevelOfSkewedRunsIsNotRefuted) {
  for (int seed = 21; seed <= 40; ++seed) {
    const auto claims =
        Run("verify", fmt::format("cases/skewed_level.toml --no-report --seed {}", seed))
            .Json()["claims"];
    EXPECT_NE(claims[0]["verdict"], "refuted") << seed;
    EXPECT_EQ(claims[1]["verdict"], "refuted") << seed;
  }
}

}  // namespace
}  // namespace ratecheck::test
