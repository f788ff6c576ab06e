#include "tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "point_formula.h"

namespace ratecheck::rates {

Found Threshold::Find() {
  const SearchedKey& key = spec_.keys[0];
  const std::vector<double>& grid = trials_.grid()[0];
  const double step = std::max(StepOf(grid), std::numbers::ln2);
  const auto failure = [&](const char* which, const char* side, double end) {
    return Found{.problem = fmt::format("{} {} {} to {:.4g} meets {}", which, key.name, side, end,
                                        spec_.goal.text),
                 .remedy = "Mend the condition, or widen the search."};
  };
  // From below, since large values tend to be dear.
  double low = grid[0];
  double high = grid[0];
  while (!Meets(high)) {
    low = high;
    const auto next = std::ranges::upper_bound(grid, low);
    high = next != grid.end() ? *next : Stepped(key, low, step);
    const bool ran = StandingAt(high) == Standing::kGood || StandingAt(high) == Standing::kDiverged;
    if (next == grid.end() && !ran) return failure("no", "up", low);
  }
  while (Meets(low)) {
    high = low;
    low = Stepped(key, high, -step);
    if (StandingAt(low) == Standing::kOutOfReach) return failure("every", "down", high);
  }
  while (!IsNarrowEnough(low, high)) {
    const double middle = Stepped(key, low, std::log(high / low) / 2);
    (Meets(middle) ? high : low) = middle;
  }
  return Conclude(low, high);
}

const Tuned& Threshold::At(double value) {
  if (!tuned_.contains(value)) tuned_.emplace(value, Tune({value}, trials_));
  return tuned_.at(value);
}

// A run that diverged has passed any bound, as in "excess_risk > 10". But no tuning aims at that.
bool Threshold::Meets(double value) {
  if (StandingAt(value) == Standing::kDiverged) return spec_.maximize && spec_.keys.size() == 1;
  const double score = trials_.Score(At(value).best);
  const double level = spec_.maximize ? -1 : 1;
  return spec_.strict ? score < level : score <= level;
}

bool Threshold::IsNarrowEnough(double low, double high) {
  // Tuning makes each value dear, and interpolation gains most of the rest.
  const double finest = spec_.keys.size() == 1 ? 0.001 : 0.03;
  // Closer than this, noise would blur the slope between the two.
  constexpr double kLeastErrors = 16;
  constexpr double kFewWholeValues = 8;
  if (!spec_.refines || low <= 0 || (spec_.keys[0].whole && high - low <= 1)) return true;
  const double width = std::log(high / low);
  if (width <= finest && (!spec_.keys[0].whole || high - low > kFewWholeValues)) return true;
  if (trials_.is_exact() || StandingAt(low) != Standing::kGood ||
      StandingAt(high) != Standing::kGood)
    return false;
  const Estimate place = trials_.Measure(
      CrossingAsChosen(trials_.search(), At(low).found.stencils[0], At(high).found.stencils[0]));
  return width < kLeastErrors * place.standard_error / place.mean;
}

Found Threshold::Conclude(double low, double high) {
  Found found = At(high).found;
  const std::string least = fmt::format("the least {}, {:.4g},", spec_.keys[0].name, high);
  if (StandingAt(low) == Standing::kGood && StandingAt(high) == Standing::kGood) {
    const Stencil& below = At(low).found.stencils[0];
    const Estimate place =
        trials_.Measure(CrossingAsChosen(trials_.search(), below, found.stencils[0]));
    constexpr double kRounding = 1e-12;
    const bool is_certain =
        spec_.keys[0].whole && high - low == 1 && place.standard_error < kRounding * high;
    if (!is_certain) found.stencils.insert(found.stencils.begin(), below);
  } else if (StandingAt(low) == Standing::kInvalid) {
    found.caveat = least + " lies at the edge of the values that it may take";
  } else if (trials_.is_exact() && spec_.refines) {
    found = {.stencils = found.stencils, .caveat = least + " lies at the edge of divergence"};
  } else {
    found.problem = least + " lies where the first run diverges, which a mean does not describe";
    found.remedy = "Use the share of such runs, as in until = \"diverged >= 0.5\".";
  }
  return found;
}

}  // namespace ratecheck::rates
