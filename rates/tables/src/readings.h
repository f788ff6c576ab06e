// The stage between a table's rows and its curves: values by group, size and run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats.h"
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
  std::array<std::string, 2> units = {};  // Of its sizes and of its values.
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
  bool y_are_lists = false;  // Each of its own length, so an empty cell is no lost run.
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
  bool has_gaps;     // Other lines stand between the rows.
};
// Adds the table's values to their series.
Collected CollectReadings(const Table& table, std::uint32_t file, const ColumnRoles& roles,
                          const CurveRequest& request, std::vector<Series>& series);

// Rows are one curve only if no column tells them apart. Throws if one parts the rows of a size, or
// labels stretches of sizes that overlap. Any other labels get a note.
void CheckLabels(const Table& table, const ColumnRoles& roles, const CurveRequest& request,
                 bool sizes_repeat, Notes& notes);
[[noreturn]] void RejectMixed(const std::string& where, const std::string& rows,
                              const std::string& column, const std::string& condition);

struct Block {
  std::size_t place;  // Of its first row.
  std::string_view above;
  bool is_parted;  // From the one before, by more than a header or word of a restart.
  std::string title = {};
};
std::vector<Block> FindBlocks(const Table& table, std::size_t x);
std::size_t BlockAt(const std::vector<Block>& blocks, std::size_t place);
// "title", and "block" for its number, if they are hinted and the table has none of its own.
void AddBlockColumns(Table& table, std::size_t x, const TableHints& hints);
// Fills the columns in which a label stands only on the first row of its group.
void RepeatLabels(Table& table, const ColumnRoles& roles);

// Whether these look like the best value up to each size. `readings` are sorted by size.
bool IsBestSoFar(const std::string& quantity, const std::vector<Reading>& readings);

// Leaves out the last values of one run if their few printed digits cannot show the slope that the
// others have, and says so.
void DropUnresolvedEnd(std::vector<Reading>& readings, const std::string& quantity, Notes& notes);

// Each once, of readings that are sorted by size.
std::vector<double> SizesOf(const std::vector<Reading>& readings);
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

// As Table::scan, but without the last rows if one of `label_columns` names a summary in each. A
// label that comes twice there is a curve's, as "median" may be.
Notes ScanWithoutClosingRows(const Table& table, const std::vector<std::size_t>& label_columns,
                             const RowVisitor& visit);

}  // namespace ratecheck::rates
