// `measure` against values from separate numpy and numba models, and against exact recursions.
#include <cmath>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

class Reference : public Program {
 protected:
  struct Value {
    const char* quantity;
    double mean;
    double standard_error;
  };

  // At four combined standard errors, correct code fails for about one seed in 16,000.
  void ExpectMatch(const std::string& arguments, const std::vector<Value>& references) {
    const Outcome outcome = Ratecheck("measure --json " + arguments);
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    const nlohmann::json point = outcome.Json()["points"][0];
    for (const auto& [quantity, mean, standard_error] : references) {
      const double own_error = point["quantities"][quantity]["stderr"];
      EXPECT_NEAR(point["quantities"][quantity]["mean"], mean,
                  4 * std::hypot(own_error, standard_error))
          << quantity;
      EXPECT_LT(own_error, 0.003 * mean) << "too noisy to show a fault";
    }
  }
};

TEST_F(Reference, LinearMisaligned) {
  ExpectMatch("linear alpha=3 beta=2 M=16 T=1000 eta=0.05 sigma=1 --replicates 16000",
              {{"excess_risk", 0.2984184799, 0}});
}

TEST_F(Reference, LinearWide) {
  ExpectMatch("linear alpha=2.5 beta=1.5 M=100 T=10000 eta=0.1 sigma=1 --replicates 1000",
              {{"excess_risk", 0.5497690276, 0}});
}

TEST_F(Reference, LinearAligned) {
  ExpectMatch("linear alpha=2 beta=3 M=32 T=5000 eta=0.05 sigma=0.5 --replicates 8000",
              {{"excess_risk", 0.0053719426, 0}});
}

TEST_F(Reference, QuadraticMisaligned) {
  ExpectMatch("quadratic alpha=3 beta=2 M=16 T=1000 eta=0.05 v0=0.5 sigma=1 --replicates 16000",
              {{"excess_risk", 0.25500, 0.00024}});
}

TEST_F(Reference, QuadraticWide) {
  ExpectMatch("quadratic alpha=2.5 beta=1.5 M=100 T=3000 eta=0.05 v0=0.5 sigma=1 --replicates 4000",
              {{"excess_risk", 0.70099, 0.00024}});
}

TEST_F(Reference, QuadraticAligned) {
  ExpectMatch("quadratic alpha=2 beta=3 M=22 T=10000 eta=0.01 v0=0.25 sigma=1 --replicates 4000",
              {{"excess_risk", 0.026580, 0.000046}});
}

TEST_F(Reference, ReluFeatures) {
  ExpectMatch(
      "random-features n=200 m=40 d=50 activation=relu gamma0=0.5 zeta=0 tau=1 teacher=random "
      "--replicates 8000",
      {{"bias", 0.0033666, 0.0000037}, {"variance", 0.034044, 0.000052}});
}

TEST_F(Reference, FourierFeatures) {
  ExpectMatch(
      "random-features n=300 m=30 d=100 activation=fourier gamma0=0.4 zeta=0.5 tau=1 "
      "teacher=random --replicates 8000",
      {{"bias", 0.0083150, 0.0000069}, {"variance", 0.009257, 0.000024}});
}

TEST_F(Reference, FourierSpectrumHasThreeEigenvalues) {
  // The references are rounded to four decimals.
  ExpectMatch("rf-spectrum m=5 d=8 activation=fourier", {{"largest_eigenvalue", 0.4474, 0.00003},
                                                         {"second_eigenvalue", 0.0802, 0.00003},
                                                         {"smallest_eigenvalue", 0.0378, 0.00003}});
}

TEST_F(Reference, TheDensePathGivesTheReluFeaturesToo) {
  ExpectMatch(
      "random-features n=200 m=40 d=50 gamma0=0.5 data=power-law data_decay=0 --replicates 4000",
      {{"bias", 0.0033666, 0.0000037}, {"variance", 0.034044, 0.000052}});
}

class Mnist : public Program {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kFolder)) GTEST_SKIP() << "there is no " << kFolder;
  }

  // Runs 20 replicates at each size, against references from 10.
  void ExpectErrors(const std::string& learner,
                    const std::vector<std::pair<double, double>>& at_120_and_1200,
                    double median_at_300) {
    const Outcome outcome =
        Ratecheck(fmt::format("measure rf-test-error data=mnist n=600 activation=fourier gamma0=1 "
                              "m=120,1200,300 {} --mnist '{}' --replicates 20 --json",
                              learner, kFolder));
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    const nlohmann::json points = outcome.Json()["points"];
    for (std::size_t i = 0; i < 2; ++i) {
      const nlohmann::json& error = points[i]["quantities"]["test_error"];
      const auto [mean, standard_error] = at_120_and_1200[i];
      EXPECT_NEAR(error["mean"], mean,
                  4 * std::hypot(error["stderr"].get<double>(), standard_error))
          << i;
    }
    // The median of ten runs is about as noisy as the mean of five logarithms, and is given to two
    // digits.
    const nlohmann::json& logarithm = points[2]["quantities"]["log_error"];
    EXPECT_NEAR(logarithm["mean"], std::log(median_at_300),
                0.04 + 6 * logarithm["stderr"].get<double>());
  }

  static constexpr const char* kFolder = RATECHECK_SOURCE "/../shared/data/mnist";
};

TEST_F(Mnist, MinimumNorm) {
  ExpectErrors("learner=min-norm", {{0.164, 0.004}, {0.078, 0.001}}, 30);
}
TEST_F(Mnist, ConstantStepFromThere) {
  ExpectErrors("start=noisy-min-norm zeta=0", {{0.272, 0.008}, {0.234, 0.007}}, 31);
}
TEST_F(Mnist, DecayingStepFromThere) {
  ExpectErrors("start=noisy-min-norm zeta=0.5", {{0.417, 0.010}, {0.374, 0.016}}, 31);
}
TEST_F(Mnist, ConstantStepFromZero) {
  ExpectErrors("zeta=0", {{0.139, 0.002}, {0.115, 0.002}}, 0.13);
}

}  // namespace
}  // namespace ratecheck::test
