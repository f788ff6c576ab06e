// What has changed between two runs, by more than noise. Not part of the public API;
// docs/ci.md describes the tests.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ratecheck/verify/curve.h"
#include "ratecheck/verify/results.h"

namespace ratecheck {

// The chance of any false alarm in one comparison, however many claims it has.
inline constexpr double kFalseAlarmRate = 0.005;

// Nothing unless the curve has runs and positive means.
[[nodiscard]] std::optional<CurveNoise> NoiseOf(const Curve& curve);

enum class Change { kMoved, kIncomparable, kMissing, kAdded, kUnchanged };

struct ClaimChange {
  std::string id = {};
  Change change = Change::kUnchanged;
  std::vector<std::string> findings = {};  // An unchanged claim may have remarks here.
  bool too_noisy = false;                  // Unchanged, but a sizeable change would not have shown.
};

struct Changes {
  std::vector<ClaimChange> claims = {};  // In the order of Change.
  std::vector<std::string> notes = {};

  [[nodiscard]] std::size_t Count(Change change) const;
};

[[nodiscard]] Changes CompareResults(const Results& baseline, const Results& now);

}  // namespace ratecheck
