// The stage between a table's rows and its curves: values by group, size and run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <cstddef>
#include "ratecheck/tables/table.h"
#include "ratecheck/tables/table_curves.h"

namespace ratecheck::rates {

struct Reading {
  double x;
  double y;
  double error;
  std::uint64_t run;
  std::uint32_t file;
  std::uint32_t place;
};

struct EmptyCell {
  double x;
  std::uint64_t run;
};

struct Series {
  std::string group;
  std::string quantity;
  std::vector<Reading> readings = {};
  std::vector<EmptyCell> empty = {};
  // While it is open whether the sizes get a logarithm, those of 0 wait here.
  std::vector<Reading> at_zero = {};
};

// What a request means in one table.
struct ColumnRoles {
  std::optional<std::size_t> x = {};  // None if the sizes are in the header, or count the values.
  bool sizes_in_header = false;
  std::vector<std::size_t> y = {};
  std::vector<bool> is_value = {};  // For each column, whether it is among those.
  std::optional<std::size_t> seed = {};
  std::optional<std::size_t> error = {};
  std::vector<std::size_t> groups = {};
  bool by_file = false;
  bool seed_guessed = false;
  bool y_are_seeds = false;
  std::string size_name = {};
  std::string quantity = {};
};
ColumnRoles FindRoles(const Table& table, const CurveRequest& request);

// As "seed", "Run 3" or "loss_seed2".
bool NamesASeed(std::string_view name);
// As "mean" or "Std".
bool NamesASummary(std::string_view name);

[[noreturn]] void RejectSize(std::string_view where, const std::string& size_name, double size);

struct Collected {
  Notes notes;
  Notes about_zero;  // They hold only where the sizes get a logarithm.
};
// Adds the table's values to their series.
Collected CollectReadings(const Table& table, std::uint32_t file, const ColumnRoles& roles,
                          const CurveRequest& request, std::vector<Series>& series);

// Throws if rows that share a size and a run differ in a column that looks like a setting, since
// they are then neither replicates nor a restart.
void RejectHiddenGroups(const Table& table, const ColumnRoles& roles, const CurveRequest& request);

// The same where the sizes are in the header, and each row would be taken for a run.
void RejectNamedRows(const Table& table, const ColumnRoles& roles, const CurveRequest& request);

// Notes a column of labels that parts the first rows into curves, even if they share no size.
void NoteLabelledCurves(const Table& table, const ColumnRoles& roles, const CurveRequest& request,
                        Notes& notes);

// Whether these look like the best value up to each size. `readings` are sorted by size.
bool IsBestSoFar(const std::string& quantity, const std::vector<Reading>& readings);

// At most kMostUnbinned sizes stay as they are. `readings` are sorted by size.
inline constexpr std::size_t kMostUnbinned = 100;
std::vector<Reading> AverageInBins(const std::vector<Reading>& readings);

// For a geometric rate, which may reach round-off within what would be one bin: the readings of
// every `stride`-th size, counted from the last, so that at most a thousand remain.
struct Thinned {
  std::vector<Reading> readings;
  std::size_t stride;
};
Thinned ThinEvenly(const std::vector<Reading>& readings);

// Keeps a table's closing rows, such as Total or mean, apart from its measurements.

// As Table::scan, but without the last rows if one of `label_columns` names a summary in each. A
// label that comes twice there is a curve's, as "median" may be.
Notes ScanWithoutClosingRows(const Table& table, const std::vector<std::size_t>& label_columns,
                             const RowVisitor& visit);

}  // namespace ratecheck::rates
