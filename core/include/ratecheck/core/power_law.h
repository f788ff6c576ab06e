// The regression problem of the quadratic paper (Assumptions 3.1 and 3.3), and runs on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ratecheck/core/distribution.h"
#include "ratecheck/core/formula.h"
#include "ratecheck/core/learner.h"
#include "ratecheck/core/simulation.h"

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

// The learners see the same examples, which are the larger part of the cost.
void RecordPowerLaw(const PowerLaw& law, const Recording& recording,
                    std::span<const Learner> learners, const ReplicateRange& range,
                    const SnapshotSink& sink);

// Single only where an estimate shows that its rounding stays below a thousandth of the reducible
// risk after so many steps, and slight in the error of the `coordinate` that is read.
[[nodiscard]] Precision SafePrecision(const PowerLaw& law, std::uint64_t steps,
                                      const Learner& learner, std::size_t coordinate = 1);

// How many replicates run side by side in one vector. Fewer cost as much.
[[nodiscard]] std::size_t ReplicatesPerVector(Precision precision);

// L = ln(1 + u*_i / v0^2), the time that the quadratic model's coordinate i needs to grow from v0
// to its target, in units of its own rate. It is taken at the last coordinate to get there: the i
// with 2 (sum of steps) i^-((alpha + beta) / 2) = L.
[[nodiscard]] double EscapeTime(const PowerLaw& law, double start, double sum_of_steps);

}  // namespace ratecheck::core
