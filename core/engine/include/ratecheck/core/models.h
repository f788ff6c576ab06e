// The built-in models, in the form that RunSgd takes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>

namespace ratecheck::core {

// f(x) = <x, w>. On random features this is the model of the random-features paper.
struct LinearModel {
  static double Predict(std::span<const double> w, std::span<const double> x) {
    return std::inner_product(w.begin(), w.end(), x.begin(), 0.0);
  }
  static void Direction(std::span<const double> /*w*/, std::span<const double> x,
                        std::span<double> direction) {
    std::ranges::copy(x, direction.begin());
  }
};

// f(x) = <x, v^2>. Section 3.4 of the quadratic paper steps along v x, half the gradient of f; the
// box of its Algorithm 1 has the whole gradient, which only doubles the step size.
struct QuadraticModel {
  static double Predict(std::span<const double> v, std::span<const double> x) {
    double sum = 0;
    for (std::size_t i = 0; i < v.size(); ++i) sum += x[i] * v[i] * v[i];
    return sum;
  }
  static void Direction(std::span<const double> v, std::span<const double> x,
                        std::span<double> direction) {
    for (std::size_t i = 0; i < v.size(); ++i) direction[i] = v[i] * x[i];
  }
};

}  // namespace ratecheck::core
