// The regression problem of the quadratic paper (Assumptions 3.1 and 3.3).
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ratecheck/core/distribution.h"
#include "ratecheck/core/formula.h"
#include "ratecheck/core/learner.h"

namespace ratecheck::core {

// x_i ~ N(0, i^-alpha) for i = 1 to `dimension`, and coordinate i carries signal i^-beta. The
// signal of all later coordinates is out of the model's reach and acts as Gaussian label noise.
struct PowerLaw {
  double alpha = 2;
  double beta = 2;  // Above 1.
  std::size_t dimension = 1;
  double sigma = 1;  // The deviation of the label noise proper.
  Distribution noise = Distribution::kGaussian;
  // In place of i^-alpha and i^-beta. The first is positive, and the second not negative.
  std::optional<Formula> spectrum = {};
  std::optional<Formula> signal = {};
  // An input is unit vector i, with a probability in proportion to the eigenvalue.
  bool one_hot = false;
  Sampling sampling = {};

  [[nodiscard]] double Eigenvalue(double i) const;
  [[nodiscard]] double Signal(double i) const;
  [[nodiscard]] double Target(double i) const;  // The true weight, i^((alpha - beta) / 2).
  [[nodiscard]] std::vector<double> Branches(double i) const;  // Of both formulas.
  // The sum of i^-beta over i > last. A signal formula and one-hot inputs have none.
  [[nodiscard]] double TailBeyond(double last) const;
  [[nodiscard]] double Tail() const { return TailBeyond(static_cast<double>(dimension)); }
  // Otherwise its examples are made one replicate at a time, and always in double precision.
  [[nodiscard]] bool DrawsInLanes() const;
  [[nodiscard]] double NoiseVariance() const { return sigma * sigma + Tail(); }
};

}  // namespace ratecheck::core
