#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "readings.h"

namespace ratecheck::rates {
namespace {

// A few under the 25 sizes that a fit uses, so that no bin is thinned away.
constexpr double kBins = 20;

struct Bin {
  std::span<const Reading> readings;
  double t = 0;  // The mean logarithm of the sizes.
  double mean = 0;
};

std::vector<Bin> Cut(const std::vector<Reading>& readings) {
  const double start = std::log(readings.front().x);
  const double width = (std::log(readings.back().x) - start) / kBins;
  std::vector<Bin> bins;
  auto first = readings.begin();
  for (double k = 1; first != readings.end(); ++k) {
    const auto end = k == kBins
                         ? readings.end()
                         : std::ranges::lower_bound(first, readings.end(),
                                                    std::exp(start + k * width), {}, &Reading::x);
    if (end == first) continue;
    Bin& bin = bins.emplace_back(Bin{{first, end}});
    for (const Reading& reading : bin.readings) {
      bin.t += std::log(reading.x) / static_cast<double>(bin.readings.size());
      bin.mean += reading.y / static_cast<double>(bin.readings.size());
    }
    first = end;
  }
  return bins;
}

}  // namespace

// A plain mean over a bin would exceed a power law's value at its centre, by an amount that changes
// with how the bin is filled. So each value is first moved there along the local slope.
std::vector<Reading> AverageInBins(const std::vector<Reading>& readings) {
  const std::vector<Bin> bins = Cut(readings);
  std::vector<Reading> averages;
  for (std::size_t j = 0; j < bins.size(); ++j) {
    const Bin& before = bins[j == 0 ? 0 : j - 1];
    const Bin& after = bins[std::min(j + 1, bins.size() - 1)];
    double slope = std::log(after.mean / before.mean) / (after.t - before.t);
    if (!std::isfinite(slope)) slope = 0;
    const std::span<const Reading> bin = bins[j].readings;
    const double centre = bin.front().x == bin.back().x ? bin.front().x : std::exp(bins[j].t);
    std::map<std::uint64_t, std::pair<Reading, double>> sums;
    for (const Reading& reading : bin) {
      auto& [sum, count] =
          sums.try_emplace(reading.run,
                           Reading{centre, 0, 0, reading.run, reading.file, reading.place}, 0)
              .first->second;
      const double shift = std::pow(centre / reading.x, slope);
      sum.y += reading.y * shift;
      // The errors of neighbouring means may be fully correlated, so they do not average away.
      sum.error += reading.error * shift;
      ++count;
    }
    for (const auto& [run, total] : sums) {
      Reading& average = averages.emplace_back(total.first);
      average.y /= total.second;
      average.error /= total.second;
    }
  }
  return averages;
}

std::vector<double> SizesOf(const std::vector<Reading>& readings) {
  std::vector<double> sizes = Mapped(readings, &Reading::x);
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  return sizes;
}

Thinned ThinEvenly(const std::vector<Reading>& readings) {
  constexpr std::size_t kMostSizes = 1000;
  std::size_t left = SizesOf(readings).size();
  Thinned thinned{{}, std::max<std::size_t>((left + kMostSizes - 1) / kMostSizes, 1)};
  thinned.readings.reserve(readings.size() / thinned.stride);
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (i == 0 || readings[i].x != readings[i - 1].x) --left;
    if (left % thinned.stride == 0) thinned.readings.push_back(readings[i]);
  }
  return thinned;
}

}  // namespace ratecheck::rates
