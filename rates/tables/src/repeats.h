// Readings that share a size: replicates, or the steps that a restart has done again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "ratecheck/verify/curve.h"
#include "readings.h"

namespace ratecheck::rates {

inline bool SameSize(const Reading& a, const Reading& b) { return a.x == b.x; }
inline bool SameRun(const Reading& a, const Reading& b) { return a.x == b.x && a.run == b.run; }

// Calls `visit` with each stretch of neighbours that are alike.
void ForEachStretch(std::vector<Reading>& readings, const auto& alike, const auto& visit) {
  for (auto first = readings.begin(); first != readings.end();) {
    const auto end = std::find_if_not(first + 1, readings.end(),
                                      [&](const Reading& r) { return alike(*first, r); });
    visit(std::span(first, end));
    first = end;
  }
}

// By size, run and place, as all that follows needs them.
void Sort(std::vector<Reading>& readings);

struct RepeatCounts {
  std::size_t sizes = 0;  // Counted once in each run.
  std::size_t repeated = 0;
  std::size_t differing = 0;
  std::size_t many = 0;
};
RepeatCounts CountRepeats(std::vector<Reading>& readings);

// Gives each reading a run of its own, whatever the order of the rows. For bins, the k-th rows of
// the sizes make up one run instead.
void NumberReplicates(std::vector<Reading>& readings, bool for_bins);

void KeepLastOfRepeats(std::vector<Reading>& readings);
// Where a run goes back to its first size, if that is no restart: the two starts are `parted`, or
// the second gets less far, so that it would be spliced onto the first.
std::optional<Reading> SecondStart(std::vector<Reading>& readings,
                                   const std::function<bool(const Reading&)>& parted);

// The first size after which runs stop that are unlike those that go on.
std::optional<double> SizeOfSelectiveStop(std::vector<Reading>& readings);

// pandas saves NaN as an empty cell, so that is how a run that diverged often looks. But a column
// that is logged seldom has empty cells too, and those mean nothing. All readings here are sorted
// by size.

struct RunLayout {
  bool independent;  // Rows of one size are replicates, with no run to follow from size to size.
  bool merged;       // A reading stands for several sizes of the table.
};

// Turns each NaN or infinity into an empty cell, where most runs of its size are finite.
void EmptyNonFinite(Series& series);

// The runs that lack a value where others have one.
std::vector<Replicate> DivergedRuns(const std::vector<Reading>& readings,
                                    std::vector<EmptyCell> empty, const RunLayout& layout);

// The runs at the sizes beyond the last value, unless the column is one that skips sizes anyway.
std::vector<Replicate> DivergedAtEnd(const std::vector<Reading>& readings,
                                     const std::vector<EmptyCell>& empty);

// Gives each of `runs` the size of the next bin, or of the last one.
void MoveToBins(const std::vector<Reading>& bins, std::vector<Replicate>& runs);

}  // namespace ratecheck::rates
