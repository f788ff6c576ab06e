// The model of the random-features paper, and SGD on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ratecheck/core/inputs.h"
#include "ratecheck/core/output.h"
#include "ratecheck/core/rule.h"
#include "ratecheck/core/schedule.h"
#include "ratecheck/core/simulation.h"

namespace ratecheck::core {

enum class Activation { kRelu, kFourier, kSigmoid, kTanh, kErf };

// For kFourier, the cosine.
[[nodiscard]] double Activate(Activation activation, double z);

// Eq. 1: phi(x) = activation(W x / sqrt(d)) / sqrt(m), with W standard normal.
struct FeatureSpace {
  std::size_t units = 1;   // m.
  std::size_t inputs = 1;  // d.
  Activation activation = Activation::kRelu;
  Inputs data = {};

  // Fourier features are the m cosines and then the m sines.
  [[nodiscard]] std::size_t features() const {
    return activation == Activation::kFourier ? 2 * units : units;
  }
};

enum class Teacher {
  kRandom,  // N(0, I / features).
  kWorst,   // The unit eigenvector of the covariance that Eq. 10 leaves with the most bias.
};

enum class Fit {
  kSgd,
  kRidge,  // The least squared error on the samples plus `ridge` |theta|^2.
};

// The paper's footnote 4 takes this ridge for the minimum-norm solution.
inline constexpr double kMinimumNormRidge = 1e-8;

enum class Start {
  kZero,
  kNoisyMinimumNorm,  // Plus standard normal noise, as in Section 5.1.
};

struct Training {
  Schedule schedule = Schedule::Constant(0.1);
  Output output = Output::kAverage;
  Teacher teacher = Teacher::kRandom;
  double noise = 1;  // tau, the deviation of the label noise.
  Fit fit = Fit::kSgd;
  Start start = Start::kZero;
  double ridge = kMinimumNormRidge;
  Rule rule = {};
  double ema_decay = kDefaultEmaDecay;
  // A step takes so many of the problem's samples, and it divides their number.
  std::uint64_t batch = 1;

  // Only then is the worst teacher known, and do the paper's equations apply.
  [[nodiscard]] bool IsPlainSgd() const { return fit == Fit::kSgd && rule.IsPlain() && batch == 1; }
};

struct FeatureProblem {
  FeatureSpace space = {};
  std::uint64_t samples = 1;  // n.
  std::size_t draws = 8;      // Teachers, and noise sequences, that one replicate averages over.
  // Further inputs, on which the covariance of all but Gaussian data and the test error are taken.
  std::size_t holdout = 4096;
};

// The `purpose` of the GaussianStream behind each ingredient of a replicate.
enum FeatureStream : std::uint64_t {
  kWeightStream,
  kInputStream,
  kTeacherStream,
  kNoiseStream,
  kStartStream
};

// Errors in the norm of the covariance, or kDiverged.
struct BiasVariance {
  double bias = 0;      // Of a run without noise (Eq. 5).
  double variance = 0;  // Of a run on noise alone (Eq. 6).
};

// Whether SimulateRandomFeatures takes these: plain SGD from zero on ReLU or Fourier features of
// standard normal inputs. feature_studies.h has all the rest, and is several times slower.
[[nodiscard]] bool HasFastPath(const FeatureSpace& space, const Training& training);

// By training and then by replicate. Each replicate draws W and the data anew, and its trainings
// share them.
[[nodiscard]] std::vector<std::vector<BiasVariance>> SimulateRandomFeatures(
    const FeatureProblem& problem, std::span<const Training> trainings,
    const ReplicateRange& range);

// Single, unless its rounding could come to a thousandth of the bias or the variance.
[[nodiscard]] Precision SafePrecision(const FeatureProblem& problem, const Training& training);

// The eigenvalues of the features' covariance over both x and W, largest first, by replicate. A
// sample covariance spreads equal eigenvalues apart, so one sample of `samples` inputs only picks
// the eigenvectors, and a second one measures the variance along them. What remains is a bias
// towards the middle of order features / samples.
[[nodiscard]] std::vector<std::vector<double>> SampleSpectrum(const FeatureSpace& space,
                                                              std::uint64_t samples,
                                                              const ReplicateRange& range);

}  // namespace ratecheck::core
