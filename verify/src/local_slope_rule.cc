// Without noise the last local slopes are the best evidence there is, and their own convergence
// says how far they have still to go.
#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "bracket.h"

namespace ratecheck::internal {
namespace {

// Up to this length a window fit has too few residuals to judge its own misfit.
constexpr std::size_t kLongestShortTable = 7;
// Five bends of one sign come from wobble once in sixteen tables, so they show a smooth trend.
constexpr std::size_t kBendsOfATrend = 5;
// One or two small bends also occur at an inflection; three show a straight line.
constexpr std::size_t kBendsOfALine = 3;
// Corrections are never assumed to fade faster than 1/x, whatever three bends suggest.
constexpr double kFastestCorrection = 1;
// Two more halvings give two more bends, enough to see whether they have begun to shrink.
constexpr double kOpenRangeFactor = 4;

struct LocalSlopes {
  std::vector<double> midpoints;
  std::vector<double> slopes;
  std::vector<double> bends;
};

LocalSlopes Differentiate(const LogCurve& curve) {
  LocalSlopes local;
  for (std::size_t j = 1; j < curve.points.size(); ++j) {
    const LogPoint& from = curve.points[j - 1];
    const LogPoint& to = curve.points[j];
    const double midpoint = (from.t + to.t) / 2;
    const double slope = (to.z - from.z) / (to.t - from.t);
    if (j > 1) {
      local.bends.push_back((slope - local.slopes.back()) / (midpoint - local.midpoints.back()));
    }
    local.midpoints.push_back(midpoint);
    local.slopes.push_back(slope);
  }
  return local;
}

std::span<const double> Last(const std::vector<double>& values, std::size_t count) {
  return std::span(values).last(std::min(count, values.size()));
}

bool SettlesSmoothly(const LocalSlopes& local) {
  const auto [least, most] = std::ranges::minmax(Last(local.bends, kBendsOfATrend));
  const double negligible = NegligibleBend(local.slopes.back());
  return least > 0 || most < 0 ||
         std::ranges::all_of(Last(local.bends, kBendsOfALine),
                             [&](double bend) { return std::abs(bend) <= negligible; });
}

// Half the rate at which the last two bends shrink, since two bends are thin evidence.
double SettlingRate(const LocalSlopes& local) {
  const auto bends = Last(local.bends, 2);
  const auto midpoints = Last(local.midpoints, 3);
  const double rate =
      std::min(kFastestCorrection, std::log(bends[0] / bends[1]) / (midpoints[2] - midpoints[0]));
  const bool straight = std::abs(bends[1]) <= NegligibleBend(local.slopes.back());
  return straight ? std::max(rate, kSlowestCorrection) : rate;
}

}  // namespace

std::optional<Bracket> BracketByLocalSlopes(const LogCurve& curve) {
  if (!curve.exact) return std::nullopt;
  const LocalSlopes local = Differentiate(curve);
  if (curve.points.size() > kLongestShortTable && !SettlesSmoothly(local)) return std::nullopt;

  const double slope = local.slopes.back();
  const double change = slope - Last(local.slopes, 2)[0];
  const double gap = local.midpoints.back() - Last(local.midpoints, 2)[0];
  const bool one_bend = local.bends.size() == 1;
  const bool zigzag = !one_bend && local.bends.back() * Last(local.bends, 2)[0] <= 0;
  const double rate = one_bend || zigzag ? kFastestCorrection : SettlingRate(local);

  // The sum of all further changes, if they shrink geometrically at that rate.
  const double reach = rate > 0 ? change / std::expm1(rate * gap)
                                : std::copysign(std::numeric_limits<double>::infinity(), change);
  const double behind = slope - (zigzag ? change : change / 2);
  const auto [least, most] = std::ranges::minmax(Last(local.slopes, zigzag ? 4 : 3));
  const double guard =
      std::max(most - least, std::abs(change) / std::expm1(kSlowestCorrection * gap));
  return Bracket{.slope = slope,
                 .interval = {std::min(slope + reach, behind) - NegligibleBend(slope),
                              std::max(slope + reach, behind) + NegligibleBend(slope)},
                 .guard = guard,
                 .window = 2,
                 .drift = std::max(std::abs(reach), guard / 2),
                 .settling_rate = std::max(rate, kSlowestCorrection),
                 .open_range_factor = kOpenRangeFactor};
}

}  // namespace ratecheck::internal
