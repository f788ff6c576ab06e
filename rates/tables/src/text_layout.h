// Finds the separator and the header of a text table.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/tables/table.h"
#include "records.h"

namespace ratecheck::rates {

struct TextLayout {
  char separator = ',';
  std::vector<std::string> names = {};  // For each column, and empty where it has none.
  std::string why_unnamed = {};
  std::string_view header = {};
  std::vector<Extent> name_extents = {};   // If the table is aligned and each column has a name.
  std::vector<Extent> field_extents = {};  // If the whole rows line up.
  std::size_t first_numeric = 0;           // The first column that holds numbers.
  std::size_t text_fields = 0;
  // Those that a first row has, if it lacks the local orders. Empty if there are none of those.
  std::vector<std::size_t> main_fields = {};
  std::string_view body = {};
  std::size_t body_line = 1;
  std::size_t lines_above = 0;  // Other than comments.
  std::size_t hinted = 0;  // Names in the header, unless it has numbers, as a line of a log would.
};

// Tries every separator with every early line as the header, and with none. The best has the
// hinted names, fits the rows below it, and makes the most cells numbers. If it lacks some name,
// headers of several lines are tried too. Nothing if there is no row.
std::optional<TextLayout> FindLayout(std::string_view text, const std::string& name,
                                     const TableHints& hints);

// The first records of a text, split by one separator, as evidence for its layout.
struct Record {
  std::vector<std::string> cells;
  std::vector<Extent> extents;
  std::string_view text;
  std::string_view rest;
  std::size_t line;
  std::size_t next_line;
  bool is_comment;
  std::size_t numbers;
  bool is_row;
};
using SampledRows = std::span<const Record* const>;

// It has a letter, and is neither a number nor a mark for a missing one.
bool IsWord(std::string_view cell);

// A row has a number, and at least `fewest_cells` cells.
std::vector<Record> Sample(std::string_view text, char separator, const std::string& name,
                           std::size_t fewest_cells = 2);

// As "error" does in "L2 error", and "(ms)" in "time (ms)".
bool EndsAHeading(const std::string& word);

// Fills in the layout's names, and returns whether they fit the rows.
bool NameColumns(const Record& header, SampledRows rows, const TableHints& hints,
                 TextLayout& layout);

// For a header of several lines, as pandas writes after a groupby: "err" above "mean" gives
// "err.mean". There are no names if the lines do not fit the `width` fields.
void NameStackedColumns(std::span<const Record> lines, TextLayout& layout, std::size_t width);

// What each field covers in any row. Empty unless the table is aligned, and no two fields overlap.
std::vector<Extent> FieldExtents(SampledRows rows);

bool IsPlusMinus(std::string_view cell);

// For each field of an aligned table, whether it only accompanies the one to its left, and so may
// have no heading: an uncertainty, a number in brackets, or the local order of an error.
std::vector<bool> FindCompanions(SampledRows rows);

}  // namespace ratecheck::rates
