// Random features with any activation on any inputs, in double precision. Each function runs one
// replicate, which draws W and the data anew, and gives a result for each training.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ratecheck/core/expected_covariance.h"
#include "ratecheck/core/random_features.h"

namespace ratecheck::core {

struct FeatureErrors {
  BiasVariance apart = {};
  double risk = 0;  // Of a third run, on the teacher's labels with the noise.
  // B1 to B3 and V1 to V3 of Section 4.1, from the coupled recursions of Eqs. 10 to 13.
  std::array<double, 3> bias_parts = {};
  std::array<double, 3> variance_parts = {};
};

// `expected` is empty, or has for each training the covariance of Eqs. 11 and 13. Only then are the
// parts computed, and the trainings must be SGD from zero.
[[nodiscard]] std::vector<FeatureErrors> StudyErrors(const FeatureProblem& problem,
                                                     std::span<const Training> trainings,
                                                     std::span<const ExpectedCovariance> expected,
                                                     std::uint64_t seed, std::uint64_t replicate);

// Section 5.1: the mean squared error on the holdout after training on the examples' own labels,
// or kDiverged.
[[nodiscard]] std::vector<double> StudyTestErrors(const FeatureProblem& problem,
                                                  std::span<const Training> trainings,
                                                  std::uint64_t seed, std::uint64_t replicate);

// Below, u is the unit vector of equal weights on the first m features. It is an eigenvector of the
// mean of any power of Sigma_m, since units are exchangeable.

// What Lemmas 2 and 3 are about, for one W.
struct CovarianceNorms {
  double norm = 0;       // |Sigma_m|.
  double deviation = 0;  // |Sigma_m - E Sigma_m|.
  double trace = 0;
  double square_along = 0;  // u' Sigma_m^2 u.
  double square_trace = 0;
};

[[nodiscard]] CovarianceNorms StudyNorms(const FeatureSpace& space,
                                         const ExpectedCovariance& expected, std::size_t holdout,
                                         std::uint64_t seed, std::uint64_t replicate);

// What Lemma 4 and Assumption 4 are about: means over sampled inputs, for one W.
struct FeatureMoments {
  double length = 0;          // |phi|^2.
  double along = 0;           // <u, phi>^2.
  double length_along = 0;    // Their product.
  double length_squared = 0;  // |phi|^4.
  double kurtosis = 0;        // Of single features.
};

[[nodiscard]] FeatureMoments StudyMoments(const FeatureSpace& space, std::size_t samples,
                                          std::uint64_t seed, std::uint64_t replicate);

}  // namespace ratecheck::core
