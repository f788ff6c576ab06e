#include "curves/log_curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "curves/distributions.h"
#include "curves/screening.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

constexpr double kTail = kErrorRate / 2;

Estimate EstimateQuantile(const Curve& curve, const Point& point, double quantile) {
  std::vector<double> sorted = Mapped(point.runs, &Replicate::value);
  std::ranges::sort(sorted);
  const std::size_t total = point.replicates();
  const auto count = static_cast<double>(total);

  const std::size_t from_bottom = BinomialLowerRank(total, quantile, kTail);
  const std::size_t from_top = BinomialLowerRank(total, 1 - quantile, kTail);
  if (from_bottom == 0 || from_top == 0) {
    const double needed = std::log(kTail) / std::log(std::max(quantile, 1 - quantile));
    throw Undecidable(fmt::format("{} runs at {} are too few to bound the {:g} quantile", total,
                                  SizeLabel(curve, point.size), quantile),
                      Advise(curve, std::max<double>(kReplicateGrowth, needed / count)));
  }
  // The runs without a value lie beyond all others. If the upper bound is among them, the lower one
  // speaks for both sides.
  const auto rank = static_cast<std::size_t>(std::ceil(quantile * count));
  const double value = sorted.at(rank - 1);
  const double lower = sorted[from_bottom - 1];
  const std::size_t top = total - from_top;
  // On the scale of logarithms the two sides are most alike.
  const auto width = [&](double low, double high) {
    return lower > 0 ? value * std::log(high / low) : high - low;
  };
  return {value, (top < sorted.size() ? width(lower, sorted[top]) / 2 : width(lower, value)) /
                     StudentQuantile(HUGE_VAL, kTail)};
}

}  // namespace

Curve WithLateRunsAsMisses(const Curve& curve) {
  std::vector<Replicate> runs;
  for (const Point& point : curve.points()) {
    for (Replicate run : point.runs) {
      run.diverged = run.value == HUGE_VAL;
      runs.push_back(run);
    }
    runs.insert(runs.end(), point.diverged, {.size = point.size, .diverged = true});
  }
  return Curve::FromRuns(std::move(runs)).Named(curve.size_name());
}

void ScreenMisses(const Curve& curve, double quantile) {
  for (const Point& point : curve.points()) {
    const auto total = static_cast<double>(point.replicates());
    if (std::ceil(quantile * total) <= static_cast<double>(point.runs.size())) continue;
    RejectData(fmt::format("{} of {} runs are infinite or diverged at {}, and the {:g} quantile is "
                           "among them",
                           point.diverged, total, SizeLabel(curve, point.size), quantile),
               "Let the runs go on for longer, mend what makes them diverge, or claim a lower "
               "quantile.");
  }
}

Curve QuantileCurve(const Curve& curve, double quantile) {
  if (!curve.has_runs()) {
    RejectData("a table of means has no quantiles", "Give the single runs with their seeds.");
  }
  const auto estimates = Mapped(
      curve.points(), [&](const Point& point) { return EstimateQuantile(curve, point, quantile); });
  return Curve::FromMeans(Mapped(curve.points(), &Point::size), Mapped(estimates, &Estimate::mean),
                          Mapped(estimates, &Estimate::standard_error), curve.degrees_of_freedom())
      .Named(curve.size_name());
}

}  // namespace ratecheck::internal
