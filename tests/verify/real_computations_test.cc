// The method on curves that nobody made up: each true order holds, and a wrong one is refuted.

#include <cmath>
#include <numbers>
#include <random>

#include "ratecheck/gtest.h"

namespace ratecheck {
namespace {

using Function = std::function<double(double)>;
using Rule = double (*)(const Function&, double, double);

double Trapezoid(const Function& f, double a, double h) { return h * (f(a) + f(a + h)) / 2; }
double Simpson(const Function& f, double a, double h) {
  return h * (f(a) + 4 * f(a + h / 2) + f(a + h)) / 6;
}
double GaussThree(const Function& f, double a, double h) {
  const double offset = h * std::sqrt(0.15);
  return h * (5 * f(a + h / 2 - offset) + 8 * f(a + h / 2) + 5 * f(a + h / 2 + offset)) / 18;
}

// Over [0, 1], on 1 to 2^(levels - 1) panels.
Measurement Quadrature(Rule rule, const Function& f, double integral, std::size_t levels = 12) {
  return Measure(Geometric(1, 2, levels), [&](double panels) {
    double sum = 0;
    for (int i = 0; i < panels; ++i) sum += rule(f, i / panels, 1 / panels);
    return std::abs(sum - integral);
  });
}

void ExpectExponent(const Measurement& errors, double exponent, double wrong_by,
                    const Declarations& declared = {}) {
  EXPECT_THAT(errors, Confirms(Rate{.exponent = exponent, .declared = declared}));
  for (const double wrong : {exponent - wrong_by, exponent + wrong_by}) {
    EXPECT_THAT(errors, Refutes(Rate{.exponent = wrong, .declared = declared}));
  }
}

TEST(Quadrature, SmoothIntegrandsShowTheRulesOrderDownToRoundOff) {
  const Function f = [](double x) { return std::exp(3 * x) / 3; };
  const double integral = std::expm1(3.0) / 9;
  ExpectExponent(Quadrature(Trapezoid, f, integral), -2, 0.5);
  ExpectExponent(Quadrature(Simpson, f, integral, 16), -4, 0.5);
  ExpectExponent(Quadrature(GaussThree, f, integral), -6, 0.5);
  EXPECT_THAT(Quadrature(Simpson, f, integral), IsFasterThan(Quadrature(Trapezoid, f, integral)));
}

TEST(Quadrature, ASingularityCapsTheOrderOfEveryRule) {
  const Function root = [](double x) { return std::sqrt(x); };
  ExpectExponent(Quadrature(Trapezoid, root, 2.0 / 3), -1.5, 0.25);
  ExpectExponent(Quadrature(Simpson, root, 2.0 / 3), -1.5, 0.25);
  EXPECT_THAT(Quadrature(Simpson, root, 2.0 / 3),
              HasSameRateAs(Quadrature(Trapezoid, root, 2.0 / 3)));

  // Here the trapezoid rule's error is n^-2 log n.
  const Function weak = [](double x) { return x > 0 ? x * std::log(x) : 0; };
  ExpectExponent(Quadrature(Trapezoid, weak, -0.25, 20), -2, 0.5, {.log_power = 1});
}

TEST(Quadrature, ExponentialConvergenceIsNoPowerLaw) {
  const Function periodic = [](double x) {
    return 1 / (1.01 + std::cos(2 * std::numbers::pi * x));
  };
  const Measurement errors = Quadrature(Trapezoid, periodic, 1 / std::sqrt(1.01 * 1.01 - 1), 8);
  for (int order = 1; order <= 20; ++order)
    EXPECT_FALSE(Judge(errors, Rate{.exponent = -1.0 * order}).holds());
  EXPECT_THAT(errors, HasRate("O(n^-4)"));
}

// y' = y (1 - y) from y(0) = 0.1 to t = 2, by the two-stage method with these weights.
Measurement Logistic(double first_weight, double second_weight) {
  return Measure(Geometric(0.25, 0.5, 10), [=](double h) {
    double y = 0.1;
    for (int step = 0; step * h < 2; ++step) {
      const double predicted = y + h * y * (1 - y);
      y += h * (first_weight * y * (1 - y) + second_weight * predicted * (1 - predicted));
    }
    return std::abs(y - 1 / (1 + 9 * std::exp(-2.0)));
  });
}

TEST(OdeSolvers, EulerHeunAndAHeunWithAWrongWeight) {
  const Declarations towards_zero = {.limit = Limit::kZero};
  ExpectExponent(Logistic(1, 0), 1, 0.25, towards_zero);
  ExpectExponent(Logistic(0.5, 0.5), 2, 0.25, towards_zero);
  EXPECT_THAT(Logistic(0.6, 0.4), Refutes("Theta(h^2) as h -> 0"));
  // The fault takes over only at the finest steps, which must be enough to withhold a pass.
  EXPECT_FALSE(Judge(Logistic(0.5002, 0.4998), ParseRate("Theta(h^2) as h -> 0")).holds());
}

// |mean| of n symmetric draws with P(|X| > x) = x^-tail.
Measurement HeavyTailedMean(double tail, const MeasureOptions& options) {
  const auto run = [tail](int n, std::uint64_t seed) {
    std::mt19937_64 bits(seed);
    double sum = 0;
    for (int i = 0; i < n; ++i) {
      const double u = std::uniform_real_distribution(-1.0, 1.0)(bits);
      sum += std::copysign(std::pow(std::abs(u), -1 / tail), u);
    }
    return std::abs(sum / n);
  };
  return Measure({8, 16, 32, 64, 128, 256, 512, 1024}, run, options);
}

TEST(HeavyTails, TheMedianErrorShowsTheStableLawsRate) {
  // Without a variance the error falls as n^(1/tail - 1), and with a tail of 1 not at all.
  const Declarations median = {.quantile = 0.5};
  ExpectExponent(HeavyTailedMean(1.25, {.replicates = 2048}), -0.2, 0.3, median);
  ExpectExponent(HeavyTailedMean(1, {.replicates = 2048}), 0, 0.3, median);
}

TEST(HeavyTails, TheMeanErrorNeverPassesForTheWrongRateNorRefutesTheRightOne) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Measurement errors = HeavyTailedMean(1.5, {.replicates = 64, .seed = seed});
    EXPECT_FALSE(Judge(errors, ParseRate("Theta(n^-0.5)")).holds()) << seed;
    EXPECT_NE(Judge(errors, ParseRate("Theta(n^(-1/3))")).verdict, Verdict::kRefuted) << seed;
  }
}

}  // namespace
}  // namespace ratecheck
