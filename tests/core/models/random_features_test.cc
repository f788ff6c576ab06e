#include "ratecheck/core/random_features.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/each_target.h"
#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/models.h"
#include "ratecheck/core/sgd.h"

namespace ratecheck::core {
namespace {

using Vector = std::vector<double>;
using std::numbers::pi;

double Dot(const Vector& a, const Vector& b) { return LinearModel::Predict(a, b); }

// A matrix that the engine fills by column, as its rows.
std::vector<Vector> DrawRows(GaussianStream stream, std::size_t rows, std::size_t columns) {
  std::vector<Vector> matrix(rows, Vector(columns));
  for (std::size_t j = 0; j < columns; ++j) {
    for (Vector& row : matrix) stream.Fill(std::span(&row[j], 1));
  }
  return matrix;
}

// One replicate in plain loops, from the same draws as the engine's.
class PlainReplicate {
 public:
  PlainReplicate(const FeatureProblem& problem, std::uint64_t replicate)
      : problem_(problem),
        replicate_(replicate),
        weights_(
            DrawRows({1, replicate, kWeightStream}, problem.space.units, problem.space.inputs)) {
    // The engine's triangular form. The reference values, from dense W, check its distribution.
    for (std::size_t i = 0; i < std::min(weights_.size(), problem.space.inputs); ++i) {
      const Vector rest(weights_[i].begin() + static_cast<std::ptrdiff_t>(i), weights_[i].end());
      weights_[i][i] = std::sqrt(Dot(rest, rest));
      weights_[i].resize(i + 1);
      weights_[i].resize(problem.space.inputs);
    }
  }

  [[nodiscard]] Vector Features(GaussianStream& inputs) const {
    Vector x(problem_.space.inputs);
    inputs.Fill(std::span(x).first(std::min(x.size(), weights_.size())));
    Vector features(problem_.space.features());
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double z = Dot(weights_[i], x) / std::sqrt(d_);
      features[i] = (relu_ ? std::max(z, 0.0) : std::cos(z)) / std::sqrt(m_);
      if (!relu_) features[weights_.size() + i] = std::sin(z) / std::sqrt(m_);
    }
    return features;
  }

  [[nodiscard]] double Covariance(std::size_t i, std::size_t j) const {
    const std::size_t m = weights_.size();
    const double gram = Dot(weights_[i % m], weights_[j % m]) / d_;
    const double a = Dot(weights_[i % m], weights_[i % m]) / d_;
    const double b = Dot(weights_[j % m], weights_[j % m]) / d_;
    if (relu_) {
      const double angle = std::acos(std::clamp(gram / std::sqrt(a * b), -1.0, 1.0));
      return std::sqrt(a * b) * (std::sin(angle) + (pi - angle) * std::cos(angle)) / (2 * pi * m_);
    }
    if (i / m != j / m) return 0;
    return std::exp(-(a + b) / 2) * (i < m ? std::cosh(gram) : std::sinh(gram)) / m_;
  }

  // Of a run from zero on the labels <teacher, phi> + noise.
  [[nodiscard]] double Error(const Training& training, const Vector& teacher,
                             const Vector& noise) const {
    GaussianStream inputs(1, replicate_, kInputStream);
    std::size_t t = 0;
    const auto draw = [&](Example& example) {
      example.input = Features(inputs);
      example.label = Dot(teacher, example.input) + training.noise * noise[t++];
    };
    const Vector theta = RunSgd(LinearModel(), draw, Vector(teacher.size()),
                                {problem_.samples, training.schedule, training.output})
                             .parameters;
    double error = 0;
    for (std::size_t i = 0; i < theta.size(); ++i) {
      for (std::size_t j = 0; j < theta.size(); ++j) {
        error += (theta[i] - teacher[i]) * Covariance(i, j) * (theta[j] - teacher[j]);
      }
    }
    return error;
  }

  [[nodiscard]] BiasVariance Run(const Training& training) const {
    const std::size_t p = problem_.space.features();
    const auto draws = static_cast<double>(problem_.draws);
    BiasVariance mean;
    for (Vector teacher : DrawRows({1, replicate_, kTeacherStream}, problem_.draws, p)) {
      for (double& entry : teacher) entry /= std::sqrt(static_cast<double>(p));
      mean.bias += Error(training, teacher, Vector(problem_.samples)) / draws;
    }
    for (const Vector& noise :
         DrawRows({1, replicate_, kNoiseStream}, problem_.draws, problem_.samples)) {
      mean.variance += Error(training, Vector(p), noise) / draws;
    }
    return mean;
  }

 private:
  FeatureProblem problem_;
  std::uint64_t replicate_;
  std::vector<Vector> weights_;
  bool relu_ = problem_.space.activation == Activation::kRelu;
  double m_ = static_cast<double>(problem_.space.units);
  double d_ = static_cast<double>(problem_.space.inputs);
};

const std::vector<Training> kTrainings = {
    {Schedule::Constant(0.5), Output::kAverage, Teacher::kRandom, 1},
    {Schedule::Polynomial(0.4, 0.5), Output::kLast, Teacher::kRandom, 0.3},
    {Schedule::TailGeometric(0.3, 301), Output::kTailAverage, Teacher::kRandom, 2}};

using FeatureKernel = test::EachTarget;

TEST_P(FeatureKernel, FollowsThePlainLoopOnTheSameDraws) {
  for (const FeatureProblem& problem : {FeatureProblem{{19, 7, Activation::kRelu}, 301, 9},
                                        FeatureProblem{{21, 30, Activation::kFourier}, 301, 3},
                                        FeatureProblem{{67, 70, Activation::kRelu}, 301, 1}}) {
    const auto singles = SimulateRandomFeatures(problem, kTrainings, {1, 4, 2, Precision::kSingle});
    const auto doubles = SimulateRandomFeatures(problem, kTrainings, {1, 4, 2, Precision::kDouble});
    for (std::size_t k = 0; k < kTrainings.size(); ++k) {
      const BiasVariance plain = PlainReplicate(problem, 5).Run(kTrainings[k]);
      EXPECT_NEAR(singles[k][1].bias / plain.bias, 1, 1e-4) << k;
      EXPECT_NEAR(singles[k][1].variance / plain.variance, 1, 1e-4) << k;
      EXPECT_NEAR(doubles[k][1].bias / plain.bias, 1, 1e-10) << k;
      EXPECT_NEAR(doubles[k][1].variance / plain.variance, 1, 1e-10) << k;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, FeatureKernel, test::Targets(), test::TargetName);

// With the test above, this ties the engine's closed forms to sampling.
TEST(RandomFeatures, ClosedFormsAgreeWithSampling) {
  for (const Activation activation : {Activation::kRelu, Activation::kFourier}) {
    const FeatureProblem problem{{3, 4, activation}};
    const PlainReplicate plain(problem, 0);
    GaussianStream inputs(7, 0);
    std::vector<Vector> samples(100'000);
    for (Vector& features : samples) features = plain.Features(inputs);
    for (std::size_t i = 0; i < problem.space.features(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const double exact = plain.Covariance(i, j);
        double sum = 0;
        double squares = 0;
        for (const Vector& features : samples) {
          sum += features[i] * features[j] - exact;
          squares += std::pow(features[i] * features[j] - exact, 2);
        }
        EXPECT_LT(std::abs(sum), 4 * std::sqrt(squares)) << i << ' ' << j;
      }
    }
  }
}

TEST(RandomFeatures, WorstTeacherIsTheDirectionThatLearningLeavesBehind) {
  // Two features have a spectrum in closed form.
  const FeatureProblem problem{{2, 5, Activation::kRelu}, 400};
  const PlainReplicate plain(problem, 0);
  const double angle =
      std::atan2(2 * plain.Covariance(0, 1), plain.Covariance(0, 0) - plain.Covariance(1, 1)) / 2;
  const Vector top = {std::cos(angle), std::sin(angle)};
  const Vector bottom = {-std::sin(angle), std::cos(angle)};
  // Without learning the top eigenvector keeps the most; with much learning, the slow one does.
  const std::vector<Training> trainings = {
      {Schedule::Constant(0), Output::kAverage, Teacher::kWorst},
      {Schedule::Constant(0.3), Output::kAverage, Teacher::kWorst}};
  const auto results =
      SimulateRandomFeatures(problem, trainings, {.precision = Precision::kDouble});
  EXPECT_NEAR(results[0][0].bias / plain.Error(trainings[0], top, Vector(400)), 1, 1e-9);
  EXPECT_NEAR(results[1][0].bias / plain.Error(trainings[1], bottom, Vector(400)), 1, 1e-9);
}

TEST(RandomFeatures, ReportsDivergence) {
  const Training reckless{Schedule::Constant(20)};
  for (const Precision precision : {Precision::kSingle, Precision::kDouble}) {
    const auto results =
        SimulateRandomFeatures({{8, 8}, 100}, {&reckless, 1}, {.precision = precision});
    EXPECT_EQ(results[0][0].bias, kDiverged);
    EXPECT_EQ(results[0][0].variance, kDiverged);
  }
}

}  // namespace
}  // namespace ratecheck::core
