#include "ratecheck/verify/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace ratecheck {
namespace {

// NaN sorts last; with plain < it would break the strict weak order that sorting needs.
bool SizeLess(double a, double b) { return std::isnan(b) ? !std::isnan(a) : a < b; }

void CheckLength(std::string_view name, std::size_t length, std::size_t sizes) {
  if (length == sizes) return;
  throw std::invalid_argument(
      fmt::format("Curve: {} sizes but {} {}; give one for each size", sizes, length, name));
}

Point Gather(std::span<const Replicate> runs_at_one_size) {
  Point point{.size = runs_at_one_size.front().size};
  point.runs.reserve(runs_at_one_size.size());
  std::vector<double> values;
  values.reserve(runs_at_one_size.size());
  for (const Replicate& run : runs_at_one_size) {
    if (run.diverged) {
      ++point.diverged;
    } else {
      point.runs.push_back(run);
      values.push_back(run.value);
    }
  }
  point.estimate = Summarize(values);
  return point;
}

}  // namespace

Estimate Summarize(std::span<const double> values) {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  if (values.empty()) return {kUnknown, kUnknown};
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (values.size() == 1) return {mean, kUnknown};
  // Squares of values such as 1e-200 would underflow, and the noise would pass for none.
  double scale = 0;
  for (const double value : values) scale = std::max(scale, std::abs(value - mean));
  if (scale == 0) return {mean, std::isfinite(mean) ? 0 : kUnknown};
  double squares = 0;
  for (const double value : values) squares += std::pow((value - mean) / scale, 2);
  return {mean, scale * std::sqrt(squares / (count * (count - 1)))};
}

Curve Curve::Exact(const std::vector<double>& sizes, const std::vector<double>& values) {
  return FromMeans(sizes, values, std::vector<double>(sizes.size(), 0.0));
}

Curve Curve::FromMeans(const std::vector<double>& sizes, const std::vector<double>& means,
                       const std::vector<double>& standard_errors, double degrees_of_freedom) {
  CheckLength("values", means.size(), sizes.size());
  CheckLength("standard errors", standard_errors.size(), sizes.size());
  if (!(degrees_of_freedom >= 1)) {
    throw std::invalid_argument(
        fmt::format("Curve: degrees_of_freedom is {}, but must be at least 1", degrees_of_freedom));
  }
  Curve curve;
  curve.degrees_of_freedom_ = degrees_of_freedom;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    curve.points_.push_back({.size = sizes[i], .estimate = {means[i], standard_errors[i]}});
  }
  std::ranges::stable_sort(curve.points_, SizeLess, &Point::size);
  return curve;
}

Curve Curve::FromRuns(std::vector<Replicate> runs) {
  std::ranges::sort(runs, [](const Replicate& a, const Replicate& b) {
    return SizeLess(a.size, b.size) || (!SizeLess(b.size, a.size) && a.seed < b.seed);
  });
  Curve curve;
  curve.has_runs_ = true;
  for (auto first = runs.begin(); first != runs.end();) {
    const auto last =
        std::ranges::upper_bound(first, runs.end(), first->size, SizeLess, &Replicate::size);
    const Point& point = curve.points_.emplace_back(Gather({first, last}));
    curve.degrees_of_freedom_ =
        std::min(curve.degrees_of_freedom_, static_cast<double>(point.runs.size()) - 1);
    first = last;
  }
  return curve;
}

Curve Curve::Named(std::string size_name) && {
  size_name_ = std::move(size_name);
  return std::move(*this);
}

}  // namespace ratecheck
