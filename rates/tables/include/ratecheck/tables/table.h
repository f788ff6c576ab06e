// Users' tables, in whatever form they were saved. docs/tables.md lists the forms. Everything here
// throws BadData, naming the file, the line and the fix.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/input/files.h"
#include "ratecheck/tables/numbers.h"

namespace ratecheck::rates {

inline constexpr std::size_t kLargestTable = std::size_t{2} << 30;
inline constexpr std::size_t kLongestTableLine = 1 << 20;
inline constexpr std::size_t kMostColumns = 100'000;
inline constexpr std::size_t kDeepestJson = 64;

// A cell that begins so stands for a measurement whose run failed, and goes on with the cause.
inline constexpr std::string_view kFailedCell = "failed: ";

using Notes = std::vector<std::string>;

struct Row {
  std::size_t place;                        // Its line, or its number among JSON records.
  std::span<const std::string_view> cells;  // One for each column, valid during the visit.
};
// Returns whether to go on.
using RowVisitor = std::function<bool(const Row&)>;

struct TableHints {
  // Columns that will be asked for. They tell the header from a title, and one table from another.
  std::vector<std::string> names = {};
  // Those that describe a value, such as its size, and in a log may stand on a line above it.
  std::vector<std::string> settings = {};
  bool numeric_header = false;
  bool single_column = false;  // One would be enough.
  // Every line after the header is a whole row, and one that is not is an error.
  bool strict = false;
  Decimal decimal = Decimal::kUnknown;
  std::optional<std::string> encoding = kUtf8;  // Without one, the bytes are taken as they are.
};

// Rows are split anew at each scan, so a table takes little more memory than its text.
struct Table {
  std::string name = {};
  std::vector<std::string> columns = {};  // Empty for a column without a name.
  std::string why_unnamed = {};           // If there is a header that could not be used.
  bool has_lines = true;
  bool has_semicolons = false;
  Decimal mark = Decimal::kUnknown;  // If its form has only one.
  bool has_lists = false;            // Their entries are the columns times.1, times.2 and so on.
  std::optional<std::size_t> label_column = {};  // In a log, for the words that name no value.
  std::vector<Decimal> decimals = {};            // For each column.
  std::vector<Spelling> spellings = {};
  struct UnitColumn {
    std::size_t column;
    std::string common;  // The unit that values are given in. Empty if it may not be theirs.
  };
  std::map<std::size_t, UnitColumn> units = {};  // For values whose unit stands apart from them.
  std::shared_ptr<const std::string> text = {};  // Of a form in which text may part the rows.
  std::string_view header = {};
  // Returns what was passed over or assumed, for the user to see.
  std::function<Notes(const RowVisitor&)> scan = {};

  [[nodiscard]] std::string Where(std::size_t place) const;
  // The name, or "column 3".
  [[nodiscard]] std::string Label(std::size_t column) const;
  // Nothing for text. Throws if the cell could be either of two numbers.
  [[nodiscard]] std::optional<double> Number(const Row& row, std::size_t column) const;
  // That of the value which Number gives. Empty if the table does not say.
  [[nodiscard]] std::string_view UnitAt(const Row& row, std::size_t column) const;
};

// Sets how its columns spell their numbers and where their units are, from their first cells.
void FindSpellings(Table& table, const TableHints& hints);

Table ParseTable(std::string bytes, const std::string& name, const TableHints& hints = {});
// The file may be gzipped, and "-" is standard input.
Table ReadTable(const std::string& path, const TableHints& hints = {});

// Without letter case, and with one space for any run of spaces, '_', '-' and '#'.
std::string Normalized(std::string_view name);
// How many of the hinted names are among `names`.
std::size_t CountHinted(const TableHints& hints, const std::vector<std::string>& names);
// How many of them are names, and not numbers, globs or lists.
std::size_t CountNames(const TableHints& hints);
// Whether a column of this name counts steps, epochs or the like.
bool CountsProgress(std::string_view name);
[[noreturn]] void RejectTooWide(std::string_view where);
// Those of a terminal, such as colours.
void RemoveEscapes(std::string& text);
// The start of a cell, for a message.
std::string Excerpt(std::string_view cell);

// Counts the rows that were treated in one special way, for a note.
class LineTally {
 public:
  void Add(std::size_t place) {
    if (count_++ == 0) first_ = place;
  }

  void Report(std::string_view what, Notes& notes, bool has_lines = true) const {
    const char* unit = has_lines ? "line" : "record";
    if (count_ == 1) notes.push_back(fmt::format("{}: {} {}.", what, unit, first_));
    if (count_ > 1)
      notes.push_back(fmt::format("{}: {}, from {} {} on.", what, count_, unit, first_));
  }

 private:
  std::size_t count_ = 0;
  std::size_t first_ = 0;
};

}  // namespace ratecheck::rates
