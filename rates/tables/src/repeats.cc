#include "repeats.h"

#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <cmath>
#include <cstdint>
#include <map>
#include <ranges>
#include <utility>

#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {

// A radix sort keeps the time in proportion to the rows.
void Sort(std::vector<Reading>& readings) {
  if (!std::ranges::is_sorted(readings, {}, &Reading::x)) {
    boost::sort::spreadsort::integer_sort(
        readings.begin(), readings.end(),
        [](const Reading& r, unsigned shift) { return std::bit_cast<std::int64_t>(r.x) >> shift; },
        [](const Reading& a, const Reading& b) { return a.x < b.x; });
  }
  ForEachStretch(readings, SameSize, [](std::span<Reading> size) {
    std::ranges::sort(size, {}, [](const Reading& r) { return std::pair(r.run, r.place); });
  });
}

RepeatCounts CountRepeats(std::vector<Reading>& readings) {
  RepeatCounts counts;
  ForEachStretch(readings, SameRun, [&](std::span<Reading> same) {
    ++counts.sizes;
    counts.repeated += same.size() > 1 ? 1 : 0;
    counts.many += same.size() >= kFewestReplicates ? 1 : 0;
    counts.differing += std::ranges::count(same, same[0].y, &Reading::y) < std::ssize(same) ? 1 : 0;
  });
  return counts;
}

void NumberReplicates(std::vector<Reading>& readings, bool for_bins) {
  std::uint64_t runs = 0;
  ForEachStretch(readings, SameSize, [&](std::span<Reading> size) {
    if (for_bins) {
      runs = 0;
      std::ranges::sort(size, {}, &Reading::place);
    } else {
      std::ranges::sort(size, {}, &Reading::y);
    }
    for (Reading& reading : size) reading.run = runs++;
  });
}

void KeepLastOfRepeats(std::vector<Reading>& readings) {
  std::size_t kept = 0;
  ForEachStretch(readings, SameRun,
                 [&](std::span<Reading> same) { readings[kept++] = same.back(); });
  readings.resize(kept);
}

std::optional<Reading> SecondStart(std::vector<Reading>& readings,
                                   const std::function<bool(const Reading&)>& parted) {
  // For each run, the readings of its first size, and the first place that a restart would keep.
  std::map<std::uint64_t, std::pair<std::span<Reading>, std::uint32_t>> runs;
  ForEachStretch(readings, SameRun, [&](std::span<Reading> same) {
    auto& [first, kept] = runs.try_emplace(same[0].run, same, same.back().place).first->second;
    if (same[0].place < first[0].place) first = same;
    kept = std::min(kept, same.back().place);
  });
  for (const auto& [first, kept] : runs | std::views::values) {
    if (first.size() > 1 && (kept < first.back().place || parted(first.back()))) return first[1];
  }
  return std::nullopt;
}

namespace {

// If the worse seeds stop first, the mean of the rest falls faster than any run does.
// Student's test at 1%, on the logarithms where there are any.
bool StoppersDiffer(std::span<const Reading> here, std::span<const Reading> next) {
  const bool positive = std::ranges::all_of(here, [](const Reading& r) { return r.y > 0; });
  std::array<std::vector<double>, 2> values;  // Of those that stop, and of those that go on.
  for (const Reading& r : here)
    values.at(std::ranges::binary_search(next, r.run, {}, &Reading::run) ? 1 : 0)
        .push_back(positive ? std::log(r.y) : r.y);
  const auto m = static_cast<double>(values[0].size());
  const auto n = static_cast<double>(values[1].size());
  if (m == 0 || n == 0 || m + n < 3) return false;
  const auto [stop, go] = std::pair(Summarize(values[0]), Summarize(values[1]));
  const double squares = (m > 1 ? m * (m - 1) * std::pow(stop.standard_error, 2) : 0) +
                         (n > 1 ? n * (n - 1) * std::pow(go.standard_error, 2) : 0);
  const double error = std::sqrt(squares / (m + n - 2) * (1 / m + 1 / n));
  return std::abs(stop.mean - go.mean) >
         internal::StudentQuantile(m + n - 2, 0.005) * error + 1e-9 * std::abs(go.mean);
}

}  // namespace

std::optional<double> SizeOfSelectiveStop(std::vector<Reading>& readings) {
  std::vector<std::span<const Reading>> sizes;
  ForEachStretch(readings, SameSize, [&](std::span<Reading> size) { sizes.emplace_back(size); });
  for (std::size_t k = 1; k < sizes.size(); ++k) {
    // A run with a gap has not stopped.
    const auto has_fewer = [&](auto later) { return later.size() < sizes[k - 1].size(); };
    if (std::ranges::all_of(std::span(sizes).subspan(k), has_fewer) &&
        StoppersDiffer(sizes[k - 1], sizes[k]))
      return sizes[k - 1][0].x;
  }
  return std::nullopt;
}

}  // namespace ratecheck::rates
