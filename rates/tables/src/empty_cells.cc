#include <cmath>
#include <map>
#include <set>

#include "ratecheck/verify/judgement.h"
#include "repeats.h"

namespace ratecheck::rates {
namespace {

template <typename Rows>
auto AtSize(const Rows& rows, double x) {
  return std::ranges::equal_range(rows, x, {}, &Rows::value_type::x);
}

Replicate Diverged(double size, std::uint64_t run) { return {size, run, 0, true}; }

// Two quantities on rows of their own leave as many empty cells as values, at every size.
std::vector<Replicate> AmongReplicates(const std::vector<Reading>& readings,
                                       const std::vector<EmptyCell>& empty) {
  std::vector<Replicate> diverged;
  bool own_rows = true;
  for (const double size : SizesOf(readings)) {
    const std::size_t missing = AtSize(empty, size).size();
    own_rows = own_rows && missing >= AtSize(readings, size).size();
    diverged.insert(diverged.end(), missing, Diverged(size, 0));
  }
  return own_rows ? std::vector<Replicate>() : diverged;
}

// In a long log a gap is a step that was not logged, and only a run that never resumes counts.
std::vector<Replicate> AfterLastValues(const std::vector<Reading>& readings,
                                       const std::vector<EmptyCell>& empty) {
  std::map<std::uint64_t, Interval> silences;
  for (const EmptyCell& cell : empty) silences[cell.run].upper = cell.x;
  for (const Reading& reading : readings) {
    const auto silence = silences.find(reading.run);
    if (silence != silences.end()) silence->second.lower = reading.x;
  }
  std::vector<Replicate> diverged;
  for (const double size : SizesOf(readings)) {
    for (const auto& [run, silence] : silences) {
      if (size > silence.lower && size <= silence.upper) diverged.push_back(Diverged(size, run));
    }
  }
  return diverged;
}

}  // namespace

void EmptyNonFinite(Series& series) {
  const auto finite = [](const Reading& reading) { return std::isfinite(reading.y); };
  std::vector<Reading> kept;
  for (const double size : SizesOf(series.readings)) {
    const auto runs = AtSize(series.readings, size);
    const bool most_are_finite = 2 * std::ranges::count_if(runs, finite) > std::ssize(runs);
    for (const Reading& reading : runs) {
      if (most_are_finite && !finite(reading)) {
        series.empty.push_back({size, reading.run});
      } else {
        kept.push_back(reading);
      }
    }
  }
  series.readings = std::move(kept);
}

std::vector<Replicate> DivergedRuns(const std::vector<Reading>& readings,
                                    std::vector<EmptyCell> empty, const RunLayout& layout) {
  std::ranges::sort(empty, {}, &EmptyCell::x);
  if (layout.independent) return AmongReplicates(readings, empty);
  if (layout.merged) return AfterLastValues(readings, empty);
  std::vector<Replicate> diverged;
  for (const double size : SizesOf(readings)) {
    std::set<std::uint64_t> silent;
    for (const EmptyCell& cell : AtSize(empty, size)) silent.insert(cell.run);
    for (const Reading& reading : AtSize(readings, size)) silent.erase(reading.run);
    for (const std::uint64_t run : silent) diverged.push_back(Diverged(size, run));
  }
  return diverged;
}

std::vector<Replicate> DivergedAtEnd(const std::vector<Reading>& readings,
                                     const std::vector<EmptyCell>& empty) {
  const double least = readings.front().x;
  const double greatest = readings.back().x;
  std::vector<Replicate> beyond;
  for (const EmptyCell& cell : empty) {
    if (cell.x > greatest || (greatest <= 1 && cell.x < least)) {
      beyond.push_back(Diverged(cell.x, cell.run));
    } else if (cell.x > least && AtSize(readings, cell.x).empty()) {
      return {};
    }
  }
  if (beyond.empty()) return {};
  // The first such size says it all.
  const auto gap = [&](const auto& run) { return std::max(run.size - greatest, least - run.size); };
  const double first = std::ranges::min(beyond, {}, gap).size;
  std::erase_if(beyond, [&](const Replicate& run) { return run.size != first; });
  return beyond;
}

void MoveToBins(const std::vector<Reading>& bins, std::vector<Replicate>& runs) {
  for (Replicate& run : runs) {
    run.size = std::ranges::lower_bound(bins.begin(), bins.end() - 1, run.size, {}, &Reading::x)->x;
  }
}

}  // namespace ratecheck::rates
