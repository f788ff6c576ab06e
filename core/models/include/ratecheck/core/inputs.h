// The distributions that the inputs of random features can have.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "ratecheck/core/distribution.h"

namespace ratecheck::core {

// Real data.
struct Examples {
  std::size_t dimension = 0;
  std::vector<float> inputs = {};  // One example after another.
  std::vector<double> labels = {};
  bool two_classes = false;  // Labels are -1 and 1, and a training set has as many of each.
};

enum class InputKind {
  kIndependent,  // Coordinates of variance 1.
  kSphere,       // Of radius sqrt(d).
  kPowerLaw,     // Gaussian, with variances in proportion to i^-decay that sum to d.
  kExamples,
};

struct Inputs {
  InputKind kind = InputKind::kIndependent;
  Distribution distribution = Distribution::kGaussian;  // If independent.
  double decay = 1;
  std::shared_ptr<const Examples> examples = {};

  [[nodiscard]] bool IsStandardNormal() const {
    return kind == InputKind::kIndependent && distribution == Distribution::kGaussian;
  }
  [[nodiscard]] bool IsGaussian() const {
    return IsStandardNormal() || kind == InputKind::kPowerLaw;
  }
  // Of each coordinate, for all but examples.
  [[nodiscard]] std::vector<double> Variances(std::size_t dimension) const;
};

// Of |x|^2 / d, which is the variance of a unit's input over W.
struct LengthMoments {
  double mean = 1;
  double variance = 0;
};
[[nodiscard]] LengthMoments MomentsOfLength(const Inputs& inputs, std::size_t dimension);

}  // namespace ratecheck::core
