// The left sides of the quadratic paper's auxiliary lemmas, each computed from its definition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ratecheck/core/distribution.h"
#include "ratecheck/core/power_law.h"

namespace ratecheck::core {

// Lemma E.4: the sum over t = 0 to `last` of eta_t^2 times the product of 1 - c eta_i over i >= t,
// where the step starts at `first_step` and is halved every `stage` steps.
[[nodiscard]] double DampedStepSum(double c, double first_step, std::uint64_t stage,
                                   std::uint64_t last);

// Lemma E.5: the largest entry of (t + 1) eta (I - eta H^)^2t H over t < `steps`. H is
// 25/4 lambda_i u*_i, and H^ is a 25th of that on the first `learned` coordinates and 0 beyond.
[[nodiscard]] double LargestContraction(const PowerLaw& law, std::size_t learned, double step,
                                        std::uint64_t steps);

// The right side of Theorem 5.2 less R(v*), for D = `learned`, a first step of `step` and T =
// `steps`. `places` are the v / v* with which Phase II begins, and give B^0.
[[nodiscard]] double PhaseTwoBound(const PowerLaw& law, std::span<const double> places,
                                   std::size_t learned, double step, double steps);

// Lemma E.6 for independent inputs z_i of variance i^-alpha.
struct FourthMoment {
  double alpha = 2;
  std::size_t dimension = 2;
  std::size_t rank = 1;  // Of B.
  Distribution inputs = Distribution::kGaussian;
  std::uint64_t samples = 4096;
};

// The least gamma for which the lemma holds with one random diagonal A and one random B. A first
// sample picks the worst direction and a second one measures along it, so the result errs
// downwards, by about dimension / samples.
[[nodiscard]] double SampleFourthMoment(const FourthMoment& problem, std::uint64_t seed,
                                        std::uint64_t replicate);

}  // namespace ratecheck::core
