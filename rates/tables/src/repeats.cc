#include "repeats.h"

#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <cstdint>
#include <map>
#include <utility>

#include <cmath>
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

std::optional<double> EndOfShorterRestart(std::vector<Reading>& readings) {
  struct Course {
    std::uint32_t start;  // The place of the least size.
    Reading last;         // In the file.
    bool ends_on_repeat = false;
    bool rises = true;
    double greatest = 0;
  };
  std::map<std::uint64_t, Course> courses;
  ForEachStretch(readings, SameRun, [&](std::span<Reading> same) {
    Course& course = courses.try_emplace(same[0].run, Course{same[0].place, same[0]}).first->second;
    course.rises = course.rises && same[0].place >= course.start;
    course.greatest = same[0].x;
    if (same.back().place < course.last.place) return;
    course.last = same.back();
    course.ends_on_repeat = same.size() > 1;
  });
  for (const auto& [run, course] : courses) {
    if (course.rises && course.ends_on_repeat && course.last.x < course.greatest)
      return course.last.x;
  }
  return std::nullopt;
}

// If the worse seeds stop first, the mean of the rest falls faster than any run does.

namespace {

struct Tally {
  double count = 0;
  double mean = 0;
  double squares = 0;  // About the mean.

  void Add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
};

// Student's test at 1%, on the logarithms where there are any.
bool StoppersDiffer(std::span<const Reading> here, std::span<const Reading> next) {
  const bool positive = std::ranges::all_of(here, [](const Reading& r) { return r.y > 0; });
  Tally stopping;
  Tally going_on;
  for (const Reading& reading : here) {
    (std::ranges::binary_search(next, reading.run, {}, &Reading::run) ? going_on : stopping)
        .Add(positive ? std::log(reading.y) : reading.y);
  }
  const double freedom = stopping.count + going_on.count - 2;
  if (stopping.count == 0 || going_on.count == 0 || freedom < 1) return false;
  const double variance = (stopping.squares + going_on.squares) / freedom;
  return std::abs(stopping.mean - going_on.mean) >
         internal::StudentQuantile(freedom, 0.005) *
                 std::sqrt(variance * (1 / stopping.count + 1 / going_on.count)) +
             1e-9 * std::abs(going_on.mean);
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
