// The regression problem of the quadratic paper (Assumptions 3.1 and 3.3), and SGD on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ratecheck/core/output.h"
#include "ratecheck/core/schedule.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::core {

// x_i ~ N(0, i^-alpha) for i = 1 to `dimension`, and coordinate i carries signal i^-beta. The
// signal of all later coordinates is out of the model's reach and acts as Gaussian label noise.
struct PowerLaw {
  double alpha = 2;
  double beta = 2;  // Above 1.
  std::size_t dimension = 1;
  double sigma = 1;  // The deviation of the label noise proper.

  [[nodiscard]] double Eigenvalue(double i) const;
  [[nodiscard]] double Target(double i) const;  // The true weight, i^((alpha - beta) / 2).
  [[nodiscard]] double Tail() const;            // The sum of i^-beta over i > dimension.
  [[nodiscard]] double NoiseVariance() const { return sigma * sigma + Tail(); }
  [[nodiscard]] double ExcessRisk(std::span<const double> weights) const;
};

enum class Parameterization { kLinear, kQuadratic };

struct Learner {
  Parameterization model = Parameterization::kQuadratic;
  double start = 0;  // Of every parameter.
  Schedule schedule = Schedule::Constant(0.01);
  Output output = Output::kLast;
};

// The excess risk, or kDiverged, by learner and then by replicate. The learners see the same
// examples, which are the larger part of the cost.
[[nodiscard]] std::vector<std::vector<double>> SimulatePowerLaw(const PowerLaw& law,
                                                                std::uint64_t steps,
                                                                std::span<const Learner> learners,
                                                                const Batch& batch);

// Single, unless an estimate of its rounding comes to a thousandth of the risk.
[[nodiscard]] Precision SafePrecision(const PowerLaw& law, std::uint64_t steps,
                                      const Learner& learner);

// How many replicates run side by side in one vector. Fewer cost as much.
[[nodiscard]] std::size_t ReplicatesPerVector(Precision precision);

// L = ln(1 + u*_i / v0^2), the time that the quadratic model's coordinate i needs to grow from v0
// to its target, in units of its own rate. It is taken at the last coordinate to get there: the i
// with 2 (sum of steps) i^-((alpha + beta) / 2) = L.
[[nodiscard]] double EscapeTime(const PowerLaw& law, double start, double sum_of_steps);

}  // namespace ratecheck::core
