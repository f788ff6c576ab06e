// The checks that stand between bad data and a verdict.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ratecheck/verify/curve.h"
#include "ratecheck/verify/judgement.h"

namespace ratecheck::internal {

// The errors of problems of order one meet double-precision round-off between these two levels.
inline constexpr double kRoundOffPossible = 1e-10;
inline constexpr double kRoundOffLikely = 1e-14;

// The data support no verdict. Judge turns this into an inconclusive one.
class Undecidable : public std::runtime_error {
 public:
  Undecidable(const std::string& reason, Advice advice);
  [[nodiscard]] const Advice& advice() const { return advice_; }

 private:
  Advice advice_;
};

// Undecidable, and more runs at these sizes would not help.
[[noreturn]] void RejectData(const std::string& reason, std::string remedy);

// In a claim about single runs, one that diverged is a result like any other.
enum class Diverged { kAreLeftOut, kAreMisses };

// Rejects an empty curve, sizes that are not positive and distinct, values that are not finite,
// repeated seeds and too few replicates.
void ScreenCurve(const Curve& curve, Diverged diverged = Diverged::kAreLeftOut);

// Rejects a curve whose means rest on too small a share of its runs.
void ScreenDivergence(const Curve& curve, double allowed_share);

// Throws std::invalid_argument, as "tolerance is -1, but must be positive", unless `valid`.
void CheckArgument(bool valid, std::string_view name, double value, std::string_view requirement);

void CheckLooks(int looks);

// As "T = 1000".
std::string SizeLabel(const Curve& curve, double size);

// The most runs at any one size; 0 for a table without seeds.
std::size_t MostReplicates(const Curve& curve);

}  // namespace ratecheck::internal
