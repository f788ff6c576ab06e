#include "ratecheck/tables/table.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

Table ParseAnyForm(std::string text, const std::string& name, const TableHints& hints) {
  if (LooksLikeJson(text)) {
    if (std::optional<Table> asv = ParseAsvResults(text, name)) return *asv;
    return ParseJsonTable(std::move(text), name, hints);
  }
  // Such lines have always been read as a table without a header too, with its columns by number.
  if (CountNames(hints) > 0) {
    if (std::optional<Table> benchmarks = ParseBenchmarkText(text, name)) return *benchmarks;
  }
  return ParseTextTable(std::move(text), name, hints);
}

std::optional<double> AsWritten(const Table& table, const Row& row, std::size_t column) {
  const std::string_view cell = row.cells[column];
  const Decimal decimal = table.decimals[column];
  const bool doubtful = decimal == Decimal::kDoubtful;
  if ((decimal != Decimal::kComma && !doubtful) || cell.find('.') == kNone) {
    if (const std::optional<double> plain = PlainNumber(cell)) return plain;
  }
  const auto [with_point, with_comma, may_share_power] = ReadingsOf(cell, table.spellings[column]);
  if (may_share_power && (with_point || with_comma)) {
    RejectData(table.Where(row.place),
               "the power of ten in '{}' may or may not belong to the value too; write it as "
               "(2.5 ± 0.4)e-3 if it does, and otherwise remove what follows the value",
               Excerpt(cell));
  }
  if (!with_point || !with_comma) return with_point ? with_point : with_comma;
  if (decimal == Decimal::kComma) return with_comma;
  if (decimal != Decimal::kPoint && cell.find_first_of(doubtful ? ",." : ",") != kNone) {
    throw BadData(
        table.Where(row.place),
        fmt::format("'{}' could be {} or {}, and no other cell tells which; name the decimal mark",
                    Excerpt(cell), *with_comma, *with_point),
        {{"decimal", "comma"}, {"decimal", "point"}});
  }
  return with_point;
}

}  // namespace

std::string Table::Where(std::size_t place) const {
  return has_lines ? fmt::format("{}:{}", name, place) : fmt::format("{}, record {}", name, place);
}

std::string Table::Label(std::size_t column) const {
  return columns[column].empty() ? fmt::format("column {}", column + 1) : columns[column];
}

std::optional<double> Table::Number(const Row& row, std::size_t column) const {
  const auto unit = units.find(column);
  if (unit == units.end()) return AsWritten(*this, row, column);
  std::optional<double> value = AsWritten(*this, row, column);
  if (value) *value *= Conversion(row.cells[unit->second.column], unit->second.common).value_or(1);
  return value;
}

std::string_view Table::UnitAt(const Row& row, std::size_t column) const {
  const auto unit = units.find(column);
  if (unit == units.end()) return "";
  const auto& [place, common] = unit->second;
  return Conversion(row.cells[place], common) ? common : row.cells[place];
}

void Rewrite(Table& table, const std::vector<std::string>& added, const RowEdit& edit) {
  Append(table.columns, added);
  table.decimals.resize(table.columns.size());
  table.spellings.resize(table.columns.size());
  table.scan = [scan = table.scan, width = table.columns.size(), edit](const RowVisitor& visit) {
    const RowEdit own = edit;  // NOLINT(performance-unnecessary-copy-initialization)
    Cells cells;
    return scan([&](const Row& row) {
      cells.assign(row.cells.begin(), row.cells.end());
      cells.resize(width);
      own(row.place, cells);
      return visit({row.place, cells});
    });
  };
}

ColumnSamples FirstCells(const Table& table) {
  constexpr std::size_t kMostRows = 1000;
  constexpr std::size_t kMostCells = 100'000;
  ColumnSamples samples(table.columns.size());
  std::size_t rows = 0;
  table.scan([&](const Row& row) {
    for (std::size_t k = 0; k < samples.size(); ++k) samples[k].emplace_back(row.cells[k]);
    return ++rows < std::clamp<std::size_t>(kMostCells / (samples.size() + 1), 10, kMostRows);
  });
  return samples;
}

Table ParseTable(std::string bytes, const std::string& name, const TableHints& hints) {
  Table table = ParseAnyForm(CleanText(std::move(bytes), hints.encoding, name), name, hints);
  for (std::string& column : table.columns) column = std::string(Trim(WithoutControls(column)));
  AdaptGoogleBenchmark(table);
  AdaptHyperfine(table);
  AddMissingSettingsFromNames(table, hints);
  FindSpellings(table, hints);
  return table;
}

Table ReadTable(const std::string& path, const TableHints& hints) {
  return ParseTable(ReadDataFile(path, kLargestTable), DataFileName(path), hints);
}

std::string Normalized(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (std::string_view(" \t\n_-#").find(c) == kNone) {
      plain += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    } else if (!plain.empty() && plain.back() != ' ') {
      plain += ' ';
    }
  }
  if (plain.ends_with(' ')) plain.pop_back();
  return plain;
}

std::size_t CountHinted(const TableHints& hints, const std::vector<std::string>& names) {
  return static_cast<std::size_t>(std::ranges::count_if(hints.names, [&](const std::string& hint) {
    const std::string plain = Normalized(hint);
    // A number names a column by its place, and would match any cell that happens to hold it.
    return !plain.empty() && !PlainNumber(hint) &&
           (Contains(names, plain, Normalized) || Contains(names, plain, WithoutUnits));
  }));
}

std::size_t CountNames(const TableHints& hints) {
  return static_cast<std::size_t>(std::ranges::count_if(hints.names, [](const std::string& hint) {
    return !hint.empty() && !PlainNumber(hint) && hint.find_first_of("*?,@") == kNone;
  }));
}

bool CountsProgress(std::string_view name) {
  return "(?i)^(?:[tki]$|(?!.*size).*(?:step|epoch|iter|round|update|batch|cycle|time|token|seen|episode))"_re
      .IsIn(Normalized(name));
}

void RejectTooWide(std::string_view where) {
  RejectData(where, "it has more than the limit of {} columns; keep those that you need",
             kMostColumns);
}

std::string Excerpt(std::string_view cell) {
  const std::string start = fmt::format("{:.40}", cell);
  return start.size() < cell.size() ? start + "..." : start;
}

}  // namespace ratecheck::rates
