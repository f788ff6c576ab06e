// The parts of the rule for rates, each against a plain computation.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "rates/explanations.h"
#include "support/property.h"
#include "verify/curves.h"

namespace ratecheck::internal {
namespace {

using test::Grid;

LocalSlopes SlopesOf(const Curve& curve) { return Differentiate(TakeLogs(curve, {}), 1); }

TEST(Mixture, ItsQuantilesAreThoseOfItsExplanations) {
  test::ExpectProperty([] {
    const Mixture mixture(SlopesOf(Curve::FromRuns(test::NoisyRuns(
        Grid(*rc::gen::inRange(3, 14)), [](double x) { return (1 + 20 / x) / x; },
        *rc::gen::element(0.0, 0.01, 0.2), 16, *rc::gen::arbitrary<std::uint64_t>()))));
    for (const double share : {0.001, 0.005, 0.05, 0.95, 0.995, 0.999}) {
      const double x = mixture.Quantile(share);
      const double below = mixture.Mean([x](const Explanation& e) {
        return std::erfc((e.limit - x) / e.spread / std::numbers::sqrt2) / 2;
      });
      RC_ASSERT(std::abs(below - share) < 0.03 * std::min(share, 1 - share));
    }
  });
}

TEST(Mixture, WithoutAnyCauseItIsLeastSquares) {
  const std::vector<double> sizes = Grid(9);
  std::vector<double> values;
  std::vector<double> errors;
  double moment = 0;
  for (int i = 0; i < 9; ++i) {
    values.push_back(std::exp(0.01 * std::sin(3.0 * i * i)) / sizes[i]);
    errors.push_back(0.02 * values.back());
    moment += (i - 4) * std::log(values.back());
  }
  const Mixture mixture(SlopesOf(Curve::FromMeans(sizes, values, errors)));
  const auto plain = [](const Explanation& e) {
    return e.steps == 8 && e.trend == Kind::kNone && e.scatter == Kind::kNone &&
           e.offset == Kind::kNone && !e.finest_grid;
  };
  const auto of_plain = [&](double Explanation::*part) {
    return mixture.Mean([&](const Explanation& e) { return plain(e) ? e.*part : 0; }) /
           mixture.Mean(plain);
  };
  // The squares of -4 to 4 add up to 60. The noise is widened from 90% to 92%, and the spread has a
  // least part of 0.001.
  EXPECT_NEAR(of_plain(&Explanation::limit), moment / 60 / std::numbers::ln2, 1e-9);
  EXPECT_NEAR(of_plain(&Explanation::spread),
              std::hypot(0.02 / std::sqrt(60) / std::numbers::ln2 * 1.75069 / 1.64485, 0.001),
              1e-6);
}

TEST(Mixture, RecoversTheOrderBehindErrorsAgainstAFinestGrid) {
  for (const int refinements : {1, 2, 3}) {
    const double finest = 80 * std::pow(2, refinements);
    const Curve errors =
        test::Table(Grid(4), [=](double n) { return std::pow(n, -1.5) - std::pow(finest, -1.5); });
    const FinestGridReading reading = AgainstFinestGrid(SlopesOf(errors), refinements);
    EXPECT_EQ(reading.slopes.steps.size(), 3);
    for (const Step& step : reading.slopes.steps) EXPECT_NEAR(step.slope, -1.5, 1e-9);
  }
}

}  // namespace
}  // namespace ratecheck::internal
