// Theorem 4.2 of the quadratic paper: the inputs pass through a dense sketch, and the model sees
// them in the eigenbasis of an estimate of their covariance.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ratecheck/core/power_law.h"

namespace ratecheck::core {

// An SVD fixes each eigenvector only up to its sign.
enum class Signs {
  kAligned,    // Each points the way of the true one, in which the target is positive.
  kArbitrary,  // As the SVD returns it.
};

// x has `ambient` independent coordinates of variance i^-alpha, and S has N(0, 1/M) entries, so
// that A = Cov(S x) is dense. Along A's i-th eigenvector the label carries the signal i^-beta.
struct Sketch {
  PowerLaw law = {};        // Its dimension is M, and its inputs are not one-hot.
  std::size_t ambient = 1;  // At least M.
  double samples = 1e12;    // Behind the sample covariance that estimates A. Above M + 1.
  Signs signs = Signs::kAligned;
};

// The `purpose` of the GaussianStream behind each ingredient of a replicate.
enum SketchStream : std::uint64_t { kSketchStream = 1, kEstimateStream, kExampleStream };

// One draw of the sketch and of the estimate. Matrices are M x M and stored by column.
struct SketchDraw {
  std::vector<double> eigenvalues;  // Of A, falling.
  std::vector<double> rotation;     // Q_A' Q_U: the estimated eigenvectors in the true basis.
  // The two left sides of Assumption 4.1, in the spectral norm. The second is a minimum over
  // rotations, and this is its value at the better of two candidates, so never too small.
  double covariance_error = 0;
  double root_distance = 0;
};

// The sample covariance is drawn from its Wishart distribution, so `samples` costs nothing.
[[nodiscard]] SketchDraw DrawSketch(const Sketch& sketch, std::uint64_t seed,
                                    std::uint64_t replicate);

// Always in double precision. `drawn` is told each replicate's draw before `sink` hears of it. No
// learner starts from the target.
void RecordSketch(const Sketch& sketch, const Recording& recording,
                  std::span<const Learner> learners, const ReplicateRange& range,
                  const std::function<void(std::size_t replicate, const SketchDraw&)>& drawn,
                  const SnapshotSink& sink);

}  // namespace ratecheck::core
