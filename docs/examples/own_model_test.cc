#include <ratecheck/core/models.h>
#include <ratecheck/core/sgd.h>
#include <ratecheck/gtest.h>

#include <cmath>
#include <random>

namespace core = ratecheck::core;
using Vector = std::span<const double>;

// One neuron, f(x) = s(<w, x>), with the activation s(z) = z + z^3 / 10.
struct Neuron {
  static double Predict(Vector w, Vector x) {
    const double z = core::LinearModel::Predict(w, x);
    return z + z * z * z / 10;
  }
  static void Direction(Vector w, Vector x, std::span<double> gradient) {
    const double z = core::LinearModel::Predict(w, x);
    for (std::size_t i = 0; i < x.size(); ++i) gradient[i] = (1 + 0.3 * z * z) * x[i];
  }
};

// The squared distance from a teacher after `steps` steps of size 0.25 / sqrt(steps).
double SquaredError(std::uint64_t steps, std::uint64_t seed) {
  const std::vector<double> teacher(8, 0.1);
  std::mt19937_64 bits(seed);
  const auto draw = [&](core::Example& example) {
    std::uint64_t signs = bits();
    const auto sign = [&] { return (signs >>= 1) % 2 == 0 ? 1.0 : -1.0; };
    example.input.resize(teacher.size());
    for (double& x : example.input) x = sign();
    example.label = Neuron::Predict(teacher, example.input) + 0.1 * sign();
  };
  const core::SgdOptions options{steps, core::Schedule::Constant(0.25 / std::sqrt(steps))};
  double error = 0;
  for (const double w : core::RunSgd(Neuron(), draw, std::vector(8, 0.0), options).parameters) {
    error += std::pow(w - 0.1, 2);
  }
  return error;
}

TEST(Neuron, ErrorFollowsTheStepSize) {
  const auto errors = ratecheck::Measure(ratecheck::Geometric(400, 2, 7), SquaredError);
  EXPECT_THAT(errors, ratecheck::HasRate("Theta(T^-0.5)"));
  EXPECT_THAT(errors, ratecheck::Refutes("O(1/T)"));
}
