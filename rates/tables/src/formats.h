// The steps of ParseTable.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <cstddef>
#include <vector>
#include "ratecheck/tables/numbers.h"
#include "ratecheck/tables/sheet.h"
#include "ratecheck/tables/table.h"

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
Table ParseLogTable(std::string_view text, const std::string& name, const TableHints& hints,
                    const LogSigns& signs);

// Nothing for any other text.
std::optional<Table> ParseAsvResults(std::string_view text, const std::string& name);
std::optional<Table> ParseBenchmarkText(std::string_view text, const std::string& name);

// Each leaves any other table as it is. Google Benchmark's loses its summary rows, and gets one
// unit of time and the parts of its names. In hyperfine's, the times of failed runs become
// kFailedCell.
Table AdaptGoogleBenchmark(Table table);
Table AdaptHyperfine(Table table);

// Adds the columns that are packed into the names in `column`, as in BM_Sort/64 or Scan/n=100.
Table WithPartsOfNames(Table table, std::size_t column);
// The same for the first column of names that holds a hinted setting which the table lacks.
Table WithMissingSettingsFromNames(Table table, const TableHints& hints);

// What a log's columns need once all its lines are read.

inline constexpr const char* kLabelColumn = "label";

// Both are normalized. "finished step" ends with "step".
bool EndsWithWords(std::string_view name, std::string_view words);

// Gives the columns their hinted names, and each line with a value its settings and its label.
// Returns the labels' column.
std::optional<std::size_t> CompleteLog(Sheet& sheet, const TableHints& hints,
                                       const std::string& file, Notes& notes);

// What K, M and B mean in a column, which no single cell can tell.

// `cells` are a column's first ones.
Multiples FindMultiples(const std::vector<std::string>& cells);

}  // namespace ratecheck::rates
