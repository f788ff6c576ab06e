// The steps of ParseTable.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/tables/numbers.h"
#include "ratecheck/tables/sheet.h"
#include "ratecheck/tables/table.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {

// As UTF-8 without a byte-order mark, and with \n for every line ending.
std::string CleanText(std::string bytes, const std::optional<std::string>& encoding,
                      const std::string& name);

bool LooksLikeJson(std::string_view text);
Table ParseJsonTable(std::string text, const std::string& name, const TableHints& hints);
// Reads it as a log if that has more of the hinted names than any header, or if there is no table.
Table ParseTextTable(std::string text, const std::string& name, const TableHints& hints);

// Of the names that have a number beside them more than once, as in "loss=0.5" or "step 10".
struct LogSigns {
  std::size_t names = 0;
  std::size_t hinted = 0;
};
LogSigns LookForLog(std::string_view text, const std::string& name, const TableHints& hints);
Table ParseLogTable(const std::shared_ptr<const std::string>& text, const std::string& name,
                    const TableHints& hints, const LogSigns& signs);

// Nothing for any other text.
std::optional<Table> ParseAsvResults(std::string_view text, const std::string& name);
std::optional<Table> ParseBenchmarkText(std::string_view text, const std::string& name);

// Each leaves any other table as it is. Google Benchmark's loses its summaries and skipped rows,
// and gets the parts of its names. In hyperfine's, the times of failed runs become kFailedCell.
void AdaptGoogleBenchmark(Table& table);
void AdaptHyperfine(Table& table);
// Adds the columns that are packed into the names in `column`, as in BM_Sort/64 or Scan/n=100.
void AddPartsOfNames(Table& table, std::size_t column);
// The same for the first column of names that holds a hinted setting which the table lacks.
void AddMissingSettingsFromNames(Table& table, const TableHints& hints);

// Adds empty columns, and passes every row through `edit`. Each scan has its own copy of that.
using Cells = std::vector<std::string_view>;
using RowEdit = std::function<void(std::size_t place, Cells& cells)>;
void Rewrite(Table& table, const std::vector<std::string>& added, const RowEdit& edit);
// The cells of the first rows, by column.
using ColumnSamples = std::vector<std::vector<std::string>>;
ColumnSamples FirstCells(const Table& table);

// Those that are not empty, between any of the `marks`.
Cells Pieces(std::string_view text, std::string_view marks);
inline Cells Words(std::string_view text) { return Pieces(text, " \t\n,;|&()[]:=\"#_*"); }
inline bool IsAmong(const std::vector<std::string>& names, std::string_view name) {
  return !name.empty() && Contains(names, Normalized(name), Normalized);
}

// "times" for "times.3" or "times.*". Any other name stays as it is.
inline std::string NameOfList(const std::string& name) {
  const std::size_t dot = name.find_last_not_of("0123456789*");
  return dot < name.size() - 1 && name[dot] == '.' ? name.substr(0, dot) : name;
}

bool IsUnit(std::string_view word);
// The factor between two different units of one kind.
std::optional<double> Conversion(std::string_view from, std::string_view to);
// Normalized, so that "Time (ms)" and "time [s]" are the same.
std::string WithoutUnits(std::string_view headings);
void FindUnits(Table& table, const ColumnSamples& samples, const TableHints& hints);

// The text between the rows of a table.
class Gaps {
 public:
  explicit Gaps(std::string_view text) : rest_(text) {}
  // The lines between that of the last call and this one.
  std::string_view Above(std::size_t line);
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::size_t line_ = 1;
};

inline constexpr const char* kLabelColumn = "label";

// Both are normalized. "finished step" ends with "step".
bool EndsWithWords(std::string_view name, std::string_view words);

// Gives the columns their hinted names, and each line with a value its settings and its label.
// Returns the labels' column.
std::optional<std::size_t> CompleteLog(Sheet& sheet, const TableHints& hints,
                                       const std::string& file, Notes& notes);

}  // namespace ratecheck::rates
