// Fits y = E + sum of A_k x_k^p_k, with E >= 0 and all A_k of one sign, by a robust loss on ln y.
// Not part of the public API.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/results.h"

namespace ratecheck {

inline constexpr std::size_t kMostTerms = 2;
using LawSizes = std::array<double, kMostTerms>;

struct LawPoint {
  LawSizes sizes;
  double value;
  double relative_error = 0;  // If known.
  double weight = 1;          // Its miss counts so many times.
};

struct Law {
  double floor = 0;
  LawSizes coefficients = {};  // 0 for a term that the law lacks.
  LawSizes exponents = {};

  [[nodiscard]] double At(const LawSizes& sizes) const;
};

struct LawOptions {
  std::size_t terms = 1;
  double huber = 1;  // Misses in ln y beyond this count linearly.
  std::uint64_t seed = 1;
  std::size_t resamples = 1000;  // Without any, a fit has no intervals.
  bool from_below = false;       // The coefficients are negative.
  ForEach for_each = [](std::size_t count, const auto& task) {
    for (std::size_t i = 0; i < count; ++i) task(i);
  };
};

// Two more than the law's parameters, which leaves something to judge its fit by.
inline std::size_t FewestLawPoints(std::size_t terms) { return 2 * terms + 3; }

struct LawFit {
  Law law;
  std::vector<Law> resampled;
  double typical_miss = 0;  // The root mean square, in ln y.
  double lowest_value = 0;
  bool shares_noise = false;  // The points of a run miss the law alike, so runs were resampled.

  // With the 95% percentile interval of the bootstrap.
  [[nodiscard]] Fitted Estimate(std::string name, std::string meaning,
                                const std::function<double(const Law&)>& of) const;
  [[nodiscard]] Fitted Floor() const;
  // Whether any floor is a small share of the lowest value.
  [[nodiscard]] bool shows_no_floor() const;
  // Whether the data show that, or fix the floor to within a factor of two.
  [[nodiscard]] bool identifies_floor() const;
  [[nodiscard]] std::string FloorWarning() const;
};

// Sizes and values are positive, and there are at least FewestLawPoints.
LawFit FitLaw(const std::vector<LawPoint>& points, const LawOptions& options);

// Of y = E + A x^-a, if the claim has an unknown floor and both it and the curve suit that law.
std::optional<LawFit> FitFloorLaw(const Curve& curve, const Rate& claim,
                                  const JudgeOptions& options = {});
// E, A and a.
std::vector<Fitted> FloorEstimates(const LawFit& fit);

}  // namespace ratecheck
