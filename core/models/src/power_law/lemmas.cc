#include "ratecheck/core/lemmas.h"

#include <algorithm>
#include <cmath>

#include "matrix.h"
#include "ratecheck/core/flush_subnormals.h"

namespace ratecheck::core {

double DampedStepSum(double c, double first_step, std::uint64_t stage, std::uint64_t last) {
  double sum = 0;
  double step = first_step;
  for (std::uint64_t t = 0; t <= last; ++t) {
    if (t > 0 && t % stage == 0) step /= 2;
    sum = (sum + step * step) * (1 - c * step);
  }
  return sum;
}

double LargestContraction(const PowerLaw& law, std::size_t learned, double step,
                          std::uint64_t steps) {
  const FlushSubnormals flush;
  double largest = 0;
  for (std::size_t index = 0; index < law.dimension; ++index) {
    const auto i = static_cast<double>(index + 1);
    const double rate = step * law.Eigenvalue(i) * law.Target(i);
    const double factor = index < learned ? std::pow(1 - rate / 4, 2) : 1;
    double entry = 25.0 / 4 * rate;
    for (std::uint64_t t = 0; t < steps && entry > 0; ++t) {
      largest = std::max(largest, static_cast<double>(t + 1) * entry);
      entry *= factor;
    }
  }
  return largest;
}

double PhaseTwoBound(const PowerLaw& law, std::span<const double> places, std::size_t learned,
                     double step, double steps) {
  const double noise_and_one = law.NoiseVariance() + 1;
  double bound = 0;
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto i = static_cast<double>(k + 1);
    const double h = law.Eigenvalue(i) * law.Target(i);
    const double start = law.Target(i) * std::pow(places[k] - 1, 2);
    if (k < learned) {
      const double left = std::pow(std::abs(1 - step * h), 2 * steps / std::log2(steps));
      bound += noise_and_one / steps + left * start / (step * steps);
    } else {
      bound += noise_and_one * step * step * steps * h * h + h * start;
    }
  }
  return bound;
}

double SampleFourthMoment(const FourthMoment& problem, std::uint64_t seed,
                          std::uint64_t replicate) {
  constexpr Index kBlockSamples = 1024;
  const auto order = static_cast<Index>(problem.dimension);
  GaussianStream stream(seed, replicate);
  // A z = scales * g for a g of unit variance. Both sides are divided by the scales, left and
  // right, which keeps their order and turns the right side into a multiple of the identity.
  const Eigen::VectorXd scales =
      GaussianMatrix(order, 1, stream).array().abs() *
      Eigen::ArrayXd::LinSpaced(order, 1, static_cast<double>(order)).pow(-problem.alpha / 2);
  const Matrix<double> root_of_b =
      GaussianMatrix(static_cast<Index>(problem.rank), order, stream) * scales.asDiagonal();
  const auto left_side = [&] {
    Matrix<double> sum = Matrix<double>::Zero(order, order);
    for (auto left = static_cast<Index>(problem.samples); left > 0; left -= kBlockSamples) {
      Matrix<double> inputs = GaussianMatrix(order, std::min(left, kBlockSamples), stream);
      for (double& input : Entries(inputs)) input = Reshape(problem.inputs, input);
      const Eigen::VectorXd norms = Product(root_of_b, inputs).colwise().norm();
      inputs *= norms.asDiagonal();
      Blas<double>::AddGram(inputs, sum, 1 / static_cast<double>(problem.samples));
    }
    return sum;
  };
  const Matrix<double> worst = Eigensystem<>(left_side()).vectors.rightCols(1).transpose();
  return Blas<double>::QuadraticForms(worst, left_side())[0] / root_of_b.squaredNorm();
}

}  // namespace ratecheck::core
