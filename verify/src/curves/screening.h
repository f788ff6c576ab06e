// The checks that stand between bad data and a verdict, and the advice where there is none.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "ratecheck/verify/curve.h"
#include "ratecheck/verify/judgement.h"

namespace ratecheck::internal {

// The errors of problems of order one meet double-precision round-off below this.
inline constexpr double kRoundOffPossible = 1e-10;

// The data support no verdict. Judge turns this into an inconclusive one.
class Undecidable : public std::runtime_error {
 public:
  Undecidable(const std::string& reason, Advice advice);
  [[nodiscard]] const Advice& advice() const { return advice_; }

 private:
  Advice advice_;
};

// Undecidable, and more runs at these sizes would not help.
[[noreturn]] void RejectData(const std::string& reason, std::string remedy,
                             std::vector<Advice::Option> options = {});

// In a claim about single runs, one that diverged is a result like any other.
enum class Diverged { kAreLeftOut, kAreMisses };

// Levels and iterations may start at 0, since nothing takes their logarithm.
enum class SizeRule { kPositive, kAny };

// Only a rate can tell that a value of exactly zero is round-off.
enum class Zeros { kAreFaults, kMayBeRoundOff };

// Rejects an empty curve, sizes that are not distinct, values that are not finite, repeated seeds
// and too few replicates.
void ScreenCurve(const Curve& curve, Diverged diverged = Diverged::kAreLeftOut,
                 SizeRule sizes = SizeRule::kPositive, Zeros zeros = Zeros::kAreFaults);
void ScreenZero(const Curve& curve, const Point& point);

// Logs of several seeds seldom end at the same size. This is the curve without the last sizes that
// fewer than kFewestReplicates runs reached, if it has any such and enough others.
std::optional<Curve> WithoutRaggedEnd(const Curve& curve, std::vector<std::string>& notes);

// Rejects a curve whose means rest on too small a share of its runs.
void ScreenDivergence(const Curve& curve, double allowed_share);

// Throws std::invalid_argument, as "tolerance is -1, but must be positive", unless `valid`.
void CheckArgument(bool valid, std::string_view name, double value, std::string_view requirement);

void CheckLooks(int looks);

// As "T = 1000".
std::string SizeLabel(const Curve& curve, double size);

// The most runs at any one size; 0 for a table without seeds.
std::size_t MostReplicates(const Curve& curve);

// Puts the factors into words. At least one of them must exceed 1.
Advice Advise(const Curve& curve, double replicate_factor, double range_factor = 1);

// Advises the first of 4, 8, 16, ... times the replicates at which `decides` says that the
// present means would give a verdict.
Advice AdviseReplicates(const Curve& curve, const std::function<bool(double factor)>& decides);

// Sentences to add to the advice on a rate of means, if a few runs make up most of one. Otherwise
// empty.
std::string OutlierAdvice(const Curve& curve);

}  // namespace ratecheck::internal
