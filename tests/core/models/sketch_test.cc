#include "ratecheck/core/sketch.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "ratecheck/core/gaussian.h"
#include "ratecheck/core/lemmas.h"

namespace ratecheck::core {
namespace {

TEST(Sketch, KeepsTheTraceOfTheCovarianceOnAverage) {
  constexpr int kDraws = 2000;
  double trace = 0;
  for (int r = 0; r < kDraws; ++r) {
    for (const double value : DrawSketch({{2, 2, 8}, 3 + 8, 1e6}, 1, r).eigenvalues)
      trace += value / kDraws;
  }
  double expected = 0;
  for (int i = 1; i <= 11; ++i) expected += 1.0 / (i * i);
  EXPECT_NEAR(trace, expected, 0.05);  // Four standard errors.
}

TEST(Sketch, InOneDimensionItsErrorsAreThoseOfAChiSquare) {
  constexpr int kDraws = 8000;
  for (const double samples : {5.0, 1e4, 1e30}) {
    double square = 0;
    double root = 0;
    for (int r = 0; r < kDraws; ++r) {
      const SketchDraw draw = DrawSketch({{2, 2, 1}, 1, samples}, 1, r);
      square += std::pow(draw.covariance_error / draw.eigenvalues[0], 2) / kDraws;
      root += std::pow(draw.root_distance, 2) / draw.eigenvalues[0] / kDraws;
    }
    EXPECT_NEAR(square * samples, 2, 0.2) << samples;
    EXPECT_NEAR(root * samples, 0.5, 0.05) << samples;
  }
}

// The model's inputs are R' sqrt(Lambda) g, each times its sign.
double PlainSketchRisk(const Sketch& sketch, const SketchDraw& draw, int steps,
                       const Learner& learner) {
  const std::size_t order = sketch.law.dimension;
  const auto mixing = [&](std::size_t i, std::size_t j) {
    const bool flipped = sketch.signs == Signs::kAligned && draw.rotation[i * order + i] < 0;
    return (flipped ? -1 : 1) * draw.rotation[i * order + j] * std::sqrt(draw.eigenvalues[j]);
  };
  const double minus_share = learner.model == Parameterization::kSigned ? 1 : 0;
  std::vector<double> plus(order, learner.start);
  std::vector<double> minus = plus;
  const auto error_along = [&](std::size_t j) {
    double error = -std::pow(static_cast<double>(j + 1), -sketch.law.beta / 2);
    for (std::size_t i = 0; i < order; ++i)
      error += mixing(i, j) * (plus[i] * plus[i] - minus_share * minus[i] * minus[i]);
    return error;
  };
  GaussianStream stream(1, 0, kExampleStream);
  std::vector<double> g(order + 2);
  for (int t = 1; t <= steps; ++t) {
    stream.Fill(g);
    double residual = -std::sqrt(sketch.law.Tail()) * g[order] - sketch.law.sigma * g[order + 1];
    for (std::size_t j = 0; j < order; ++j) residual += error_along(j) * g[j];
    for (std::size_t i = 0; i < order; ++i) {
      double push = 0;
      for (std::size_t j = 0; j < order; ++j)
        push += learner.schedule(t) * residual * mixing(i, j) * g[j];
      plus[i] *= 1 - push;
      minus[i] *= 1 + push;
    }
  }
  double risk = 0;
  for (std::size_t j = 0; j < order; ++j) risk += std::pow(error_along(j), 2);
  return risk;
}

TEST(Sketch, FollowsThePlainLoopOnTheSameDraws) {
  Sketch sketch{{2, 2.5, 6, 0.5}, 20, 40};
  const SketchDraw draw = DrawSketch(sketch, 1, 0);
  for (const Parameterization model : {Parameterization::kQuadratic, Parameterization::kSigned}) {
    for (const Signs signs : {Signs::kAligned, Signs::kArbitrary}) {
      sketch.signs = signs;
      const Learner learner{model, 0.4, Schedule::TailGeometric(0.05, 300)};
      double risk = 0;
      RecordSketch(
          sketch, {300}, {&learner, 1}, {}, [](std::size_t, const SketchDraw&) {},
          [&](const SnapshotIndex&, const Snapshot& seen) { risk = seen.reducible_risk; });
      EXPECT_NEAR(risk, PlainSketchRisk(sketch, draw, 300, learner), 1e-11);
    }
  }
}

TEST(Lemmas, TheStepSumIsItsDoubleLoop) {
  const auto step = [](int t) { return std::ldexp(0.7, -(t / 4)); };
  double sum = 0;
  for (int t = 0; t <= 13; ++t) {
    double term = step(t) * step(t);
    for (int i = t; i <= 13; ++i) term *= 1 - 1.3 * step(i);
    sum += term;
  }
  EXPECT_NEAR(DampedStepSum(1.3, 0.7, 4, 13), sum, 1e-14);
}

TEST(Lemmas, TheContractionPeaksWhereCalculusSays) {
  // 25 x t exp(-2 x t) is at most 25 / 2e, and a coordinate that does not contract grows with t.
  EXPECT_NEAR(LargestContraction({3, 2, 1}, 1, 1e-3, 10000), 25 / (2 * std::numbers::e), 0.01);
  EXPECT_NEAR(LargestContraction({3, 2, 1}, 0, 1e-3, 10000), 62.5, 1e-9);
}

TEST(Lemmas, InOneDimensionTheFourthMomentIsTheKurtosis) {
  using enum Distribution;
  for (const auto& [inputs, kurtosis] :
       {std::pair(kGaussian, 3.0), {kRademacher, 1}, {kUniform, 1.8}, {kLaplace, 6}}) {
    EXPECT_NEAR(SampleFourthMoment({2, 1, 1, inputs, 1 << 20}, 1, 0) / kurtosis, 1, 0.035);
  }
}

}  // namespace
}  // namespace ratecheck::core
