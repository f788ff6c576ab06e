// The model of the random-features paper on Gaussian data, and SGD on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ratecheck/core/output.h"
#include "ratecheck/core/schedule.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::core {

enum class Activation { kRelu, kFourier };

// Eq. 1: phi(x) = activation(W x / sqrt(d)) / sqrt(m), with x and W standard normal.
struct FeatureSpace {
  std::size_t units = 1;   // m.
  std::size_t inputs = 1;  // d.
  Activation activation = Activation::kRelu;

  // Fourier features are the m cosines and then the m sines.
  [[nodiscard]] std::size_t features() const {
    return activation == Activation::kFourier ? 2 * units : units;
  }
};

enum class Teacher {
  kRandom,  // N(0, I / features).
  kWorst,   // The unit eigenvector of the covariance that Eq. 10 leaves with the most bias.
};

struct Training {
  Schedule schedule = Schedule::Constant(0.1);
  Output output = Output::kAverage;
  Teacher teacher = Teacher::kRandom;
  double noise = 1;  // tau, the deviation of the label noise.
};

struct FeatureProblem {
  FeatureSpace space = {};
  std::uint64_t samples = 1;  // n.
  std::size_t draws = 8;      // Teachers, and noise sequences, that one replicate averages over.
};

// The `purpose` of the GaussianStream behind each ingredient of a replicate.
enum FeatureStream : std::uint64_t { kWeightStream, kInputStream, kTeacherStream, kNoiseStream };

// Errors in the norm of the covariance, or kDiverged.
struct BiasVariance {
  double bias = 0;      // Of a run without noise (Eq. 5).
  double variance = 0;  // Of a run on noise alone (Eq. 6).
};

// By training and then by replicate. Each replicate draws W and the data anew, and its trainings
// share them.
[[nodiscard]] std::vector<std::vector<BiasVariance>> SimulateRandomFeatures(
    const FeatureProblem& problem, std::span<const Training> trainings, const Batch& batch);

// Single, unless its rounding could come to a thousandth of the bias or the variance.
[[nodiscard]] Precision SafePrecision(const FeatureProblem& problem, const Training& training);

// Of the covariance of the features over both x and W.
struct Spectrum {
  double largest = 0;
  double second_largest = 0;
  double smallest = 0;
};

// By replicate, for at least two features. A sample covariance spreads equal eigenvalues apart, so
// one sample of `samples` inputs only picks the eigenvectors, and a second one measures the
// variance along them. What remains is a bias towards the middle of order features / samples.
[[nodiscard]] std::vector<Spectrum> SampleSpectrum(const FeatureSpace& space, std::uint64_t samples,
                                                   const Batch& batch);

}  // namespace ratecheck::core
