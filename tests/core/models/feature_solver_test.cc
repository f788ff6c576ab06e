#include "ratecheck/core/feature_solver.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "ratecheck/core/lemmas.h"

namespace ratecheck::core {
namespace {

SolvedTraining Averaged(double n, double gamma0, double zeta, Teacher teacher = Teacher::kRandom) {
  return {{.schedule = Schedule::Polynomial(gamma0, zeta), .teacher = teacher}, n};
}

BiasVariance MeanOverWeights(const FeatureSpace& space, const SolvedTraining& solved) {
  constexpr int kReplicates = 48;
  const FeatureProblem problem{space, static_cast<std::uint64_t>(solved.steps)};
  BiasVariance mean;
  for (int replicate = 0; replicate < kReplicates; ++replicate) {
    const BiasVariance one = SolveDrawnFeatures(problem, {&solved, 1}, 1, replicate)[0];
    mean.bias += one.bias / kReplicates;
    mean.variance += one.variance / kReplicates;
  }
  return mean;
}

testing::AssertionResult WithinShare(const BiasVariance& got, const BiasVariance& wanted,
                                     double share) {
  if (std::abs(got.bias / wanted.bias - 1) <= share &&
      std::abs(got.variance / wanted.variance - 1) <= share)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << got.bias << " and " << got.variance << " against "
                                     << wanted.bias << " and " << wanted.variance;
}

// The values are from a separate simulation in numpy.
TEST(FeatureSolver, IsWithinThreePercentOfTheReferenceValues) {
  const FeatureSpace relu{40, 50};
  const FeatureSpace fourier{30, 100, Activation::kFourier};
  const BiasVariance of_relu{0.0033666, 0.034044};
  const BiasVariance of_fourier{0.0083150, 0.009257};
  EXPECT_TRUE(WithinShare(MeanOverWeights(relu, Averaged(200, 0.5, 0)), of_relu, 0.03));
  EXPECT_TRUE(WithinShare(SolveLimitFeatures(relu, Averaged(200, 0.5, 0)), of_relu, 0.03));
  EXPECT_TRUE(WithinShare(MeanOverWeights(fourier, Averaged(300, 0.4, 0.5)), of_fourier, 0.03));
  EXPECT_TRUE(WithinShare(SolveLimitFeatures(fourier, Averaged(300, 0.4, 0.5)), of_fourier, 0.03));
}

// With so many inputs all eigenvalues but the first are equal, so two numbers are the whole state.
TEST(FeatureSolver, FollowsThePlainRecursion) {
  constexpr int kSteps = 300;
  constexpr double kUnits = 10;
  const double shared = 1 / (2 * std::numbers::pi);
  const std::vector<double> lambda = {shared + (0.5 - shared) / kUnits, (0.5 - shared) / kUnits};
  const std::vector<double> count = {1, kUnits - 1};
  const auto risk = [&](double start, double tau) {
    std::vector<double> c(2, start);
    std::vector<double> x = c;
    std::vector<double> total = c;
    for (int t = 1; t < kSteps; ++t) {
      const double step = 0.3 / std::sqrt(t);
      const double felt = tau * tau + lambda[0] * c[0] + count[1] * lambda[1] * c[1];
      for (int k = 0; k < 2; ++k) {
        const double a = step * lambda[k];
        // The first direction has a mean, which lowers its kurtosis.
        const double kurtosis = k == 0 ? 3 - 2 * std::pow(shared / lambda[0], 2) : 3;
        c[k] = (1 - 2 * a + (kurtosis - 1) * a * a) * c[k] + step * a * felt;
        const double y = (1 - a) * x[k];
        x[k] = y + c[k];
        total[k] += c[k] + 2 * y;
      }
    }
    return (lambda[0] * total[0] + count[1] * lambda[1] * total[1]) / (kSteps * kSteps);
  };
  EXPECT_TRUE(WithinShare(SolveLimitFeatures({10, 1'000'000'000'000}, Averaged(kSteps, 0.3, 0.5)),
                          {risk(1 / kUnits, 0), risk(0, 1)}, 1e-6));
}

TEST(FeatureSolver, TheLimitIsThatOfDrawnWeightsOnBothSidesOfASquareW) {
  for (const Activation activation : {Activation::kRelu, Activation::kTanh}) {
    for (const std::size_t inputs : {40, 90, 96, 100, 400}) {
      const FeatureSpace space{96, inputs, activation};
      const SolvedTraining solved = Averaged(300, 0.3, 0);
      EXPECT_TRUE(
          WithinShare(SolveLimitFeatures(space, solved), MeanOverWeights(space, solved), 0.03))
          << inputs;
    }
  }
}

// Decaying steps learn the one large direction and none of the others, so the worst teacher keeps
// the largest of those: the upper edge of Marchenko and Pastur's law.
TEST(FeatureSolver, TheWorstTeacherEndsAtTheEdgeOfTheSpectrum) {
  constexpr double kUnits = 1e12;
  const FeatureSpace space{static_cast<std::size_t>(kUnits), static_cast<std::size_t>(kUnits)};
  const double edge = 0.25 * 4 + 0.25 - 1 / (2 * std::numbers::pi);
  EXPECT_NEAR(
      SolveLimitFeatures(space, Averaged(2 * kUnits, 0.3, 0.5, Teacher::kWorst)).bias * kUnits,
      edge, 1e-4);
}

TEST(FeatureSolver, ReportsDivergenceAndRefusesWhatIsNotLinear) {
  EXPECT_EQ(SolveLimitFeatures({40, 50}, Averaged(2000, 10, 0)).variance, kDiverged);
  SolvedTraining solved = Averaged(100, 0.3, 0);
  solved.training.rule = Rule("sign");
  EXPECT_THROW(CheckSolvable(solved), BeyondSolver);
  solved.training = {.start = Start::kNoisyMinimumNorm};
  EXPECT_THROW(CheckSolvable(solved), BeyondSolver);
}

// Two coordinates by hand: lambda = 1 and 1/8, u* = 1 and sqrt(2), and log2(16) = 4.
TEST(PhaseTwoBound, AddsTheTheoremsTerms) {
  const PowerLaw law{.alpha = 3, .beta = 2, .dimension = 2, .sigma = 1};
  const double noise_and_one = 2 + std::numbers::pi * std::numbers::pi / 6 - 1.25;
  const double h = std::numbers::sqrt2 / 8;
  const double learned = noise_and_one / 16 + std::pow(0.9, 8) * 0.01 / 1.6;
  const double rest = noise_and_one * 0.16 * h * h + h * std::numbers::sqrt2 * 0.25;
  EXPECT_NEAR(PhaseTwoBound(law, std::vector{1.1, 0.5}, 1, 0.1, 16), learned + rest, 1e-12);
}

}  // namespace
}  // namespace ratecheck::core
