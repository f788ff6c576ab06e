#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "curves/screening.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

// Past this many times the runs nobody would follow the advice, and the means that it extrapolates
// from are too noisy to promise anything.
constexpr int kMostFactor = 1 << 15;

std::string MoreReplicates(const Curve& curve, double factor) {
  const auto now = static_cast<double>(MostReplicates(curve));
  if (now == 0) return fmt::format("{:.0f} times the replicates", factor);
  return fmt::format("{:.0f} times the replicates ({:.0f} a size)", factor, factor * now);
}

}  // namespace

Advice Advise(const Curve& curve, double replicate_factor, double range_factor) {
  Advice advice{.replicate_factor = std::ceil(replicate_factor),
                .range_factor = std::ceil(range_factor)};
  const std::string more = MoreReplicates(curve, advice.replicate_factor);
  const std::string further =
      fmt::format("the sizes towards the limit by a factor of {:.0f}", advice.range_factor);
  if (advice.range_factor <= 1) {
    advice.text = fmt::format("Use {}.", more);
  } else if (advice.replicate_factor <= 1) {
    advice.text = fmt::format("Extend {}.", further);
  } else {
    advice.text = fmt::format("Use {}, and extend {}.", more, further);
  }
  return advice;
}

Advice AdviseReplicates(const Curve& curve, const std::function<bool(double factor)>& decides) {
  for (int factor = kReplicateGrowth; factor <= kMostFactor; factor *= 2) {
    if (decides(factor)) return Advise(curve, factor);
  }
  return {.replicate_factor = kMostFactor,
          .text = fmt::format("The measurement lies at the very edge of the claim: it would take "
                              "more than {}.",
                              MoreReplicates(curve, kMostFactor))};
}

std::string OutlierAdvice(const Curve& curve) {
  // In the square of a normal variable, this share of the runs makes up 28% of the mean.
  constexpr std::size_t kOneIn = 20;
  constexpr std::size_t kFewestRuns = 10;
  std::string advice;
  double largest_share = 0.5;
  for (const Point& point : curve.points()) {
    if (point.runs.size() < kFewestRuns || !std::isfinite(point.estimate.mean)) continue;
    std::vector<double> values =
        Mapped(point.runs, [](const Replicate& run) { return std::abs(run.value); });
    std::ranges::sort(values, std::greater{});
    const std::size_t few = std::max<std::size_t>(1, values.size() / kOneIn);
    const double share = std::accumulate(values.data(), values.data() + few, 0.0) /
                         std::accumulate(values.begin(), values.end(), 0.0);
    if (!(share > largest_share)) continue;
    largest_share = share;
    advice = fmt::format(
        " Outliers rule the mean: at {}, {} of {} runs give {:.0f}% of it. If the claim may be "
        "about a typical run, judge the median.",
        SizeLabel(curve, point.size), few, values.size(), 100 * share);
  }
  return advice;
}

}  // namespace ratecheck::internal
