#include "ratecheck/tables/table.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kRowsLookedAt = 1000;

std::map<std::size_t, Multiples> FindAllMultiples(const Table& table) {
  constexpr std::size_t kMostCells = 100'000;
  std::map<std::size_t, std::vector<std::string>> cells;
  std::set<std::size_t> suffixed;
  std::size_t rows = 0;
  table.scan([&](const Row& row) {
    for (std::size_t k = 0; k < row.cells.size(); ++k) {
      const std::string_view cell = row.cells[k];
      if (cell.empty()) continue;
      cells[k].emplace_back(cell);
      if (std::isalpha(static_cast<unsigned char>(cell.back())) != 0) suffixed.insert(k);
    }
    ++rows;
    return rows < kRowsLookedAt && rows * row.cells.size() < kMostCells;
  });
  std::map<std::size_t, Multiples> multiples;
  for (const std::size_t k : suffixed) multiples[k] = FindMultiples(cells[k]);
  return multiples;
}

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

// 1,234 alone could be either. What the other cells of its column allow decides, and failing that
// the rest of the table.
std::vector<Decimal> FindDecimals(const Table& table) {
  struct Seen {
    bool point = false;
    bool comma = false;
    bool whole = false;
    bool round_thousand = false;

    [[nodiscard]] Decimal Or(Decimal otherwise) const {
      if (point != comma) return point ? Decimal::kPoint : Decimal::kComma;
      return point ? Decimal::kUnknown : otherwise;
    }
  };
  std::vector<Seen> seen(table.columns.size());
  Seen anywhere;
  std::size_t rows = 0;
  table.scan([&](const Row& row) {
    for (std::size_t k = 0; k < seen.size(); ++k) {
      const Readings readings = ReadingsOf(row.cells[k]);
      seen[k].whole =
          seen[k].whole || (readings.with_point &&
                            row.cells[k].find_first_not_of("0123456789") == std::string_view::npos);
      seen[k].round_thousand = seen[k].round_thousand || row.cells[k].ends_with(".000");
      if (readings.with_point && !readings.with_comma) seen[k].point = anywhere.point = true;
      if (readings.with_comma && !readings.with_point) seen[k].comma = anywhere.comma = true;
    }
    return ++rows < kRowsLookedAt;
  });
  std::vector<Decimal> decimals;
  decimals.reserve(seen.size());
  for (const Seen& column : seen) {
    // Beside 500, a 1.000 is as likely a thousand.
    const bool doubtful = column.whole && (table.has_semicolons || column.round_thousand);
    decimals.push_back(column.Or(anywhere.Or(doubtful ? Decimal::kDoubtful : Decimal::kUnknown)));
  }
  return decimals;
}

}  // namespace

std::string Table::Where(std::size_t place) const {
  return has_lines ? fmt::format("{}:{}", name, place) : fmt::format("{}, record {}", name, place);
}

std::string Table::Label(std::size_t column) const {
  return columns[column].empty() ? fmt::format("column {}", column + 1) : columns[column];
}

std::optional<double> Table::Number(const Row& row, std::size_t column) const {
  const std::string_view cell = row.cells[column];
  const bool doubtful = decimals[column] == Decimal::kDoubtful;
  if (decimals[column] != Decimal::kComma && !doubtful) {
    if (const std::optional<double> plain = PlainNumber(cell)) return plain;
  }
  const auto suffixed = multiples.find(column);
  const auto [with_point, with_comma, may_share_power] =
      ReadingsOf(cell, suffixed == multiples.end() ? Multiples() : suffixed->second);
  if (may_share_power && (with_point || with_comma)) {
    RejectData(Where(row.place),
               "the power of ten in '{}' may or may not belong to the value too; write it as "
               "(2.5 ± 0.4)e-3 if it does, and otherwise remove what follows the value",
               Excerpt(cell));
  }
  if (!with_point || !with_comma) return with_point ? with_point : with_comma;
  if (decimals[column] == Decimal::kComma) return with_comma;
  if (decimals[column] != Decimal::kPoint &&
      cell.find_first_of(doubtful ? ",." : ",") != std::string_view::npos) {
    throw BadData(
        Where(row.place),
        fmt::format("'{}' could be {} or {}, and no other cell tells which; name the decimal mark",
                    Excerpt(cell), *with_comma, *with_point),
        {{"decimal", "comma"}, {"decimal", "point"}});
  }
  return with_point;
}

void FindSpellings(Table& table, Decimal decimal) {
  table.decimals = decimal == Decimal::kUnknown ? FindDecimals(table)
                                                : std::vector(table.columns.size(), decimal);
  table.multiples = FindAllMultiples(table);
}

Table ParseTable(std::string bytes, const std::string& name, const TableHints& hints) {
  Table table = ParseAnyForm(CleanText(std::move(bytes), hints.encoding, name), name, hints);
  for (std::string& column : table.columns) column = std::string(Trim(WithoutControls(column)));
  table = AdaptHyperfine(AdaptGoogleBenchmark(std::move(table)));
  table = WithMissingSettingsFromNames(std::move(table), hints);
  FindSpellings(table, hints.decimal);
  return table;
}

Table ReadTable(const std::string& path, const TableHints& hints) {
  return ParseTable(ReadDataFile(path, kLargestTable), DataFileName(path), hints);
}

std::string Normalized(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (std::string_view(" \t\n_-#").find(c) == std::string_view::npos) {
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
    return !plain.empty() && !PlainNumber(hint) && Contains(names, plain, Normalized);
  }));
}

std::size_t CountNames(const TableHints& hints) {
  return static_cast<std::size_t>(std::ranges::count_if(hints.names, [](const std::string& hint) {
    return !hint.empty() && !PlainNumber(hint) && hint.find_first_of("*?,@") == std::string::npos;
  }));
}

bool CountsProgress(std::string_view name) {
  constexpr std::array kWords = {"step",  "epoch", "iter",  "round", "update", "batch",
                                 "cycle", "time",  "token", "seen",  "episode"};
  const std::string plain = Normalized(name);
  const auto has = [&](const char* word) { return plain.find(word) != std::string::npos; };
  return plain == "t" || plain == "k" || plain == "i" ||
         (!has("size") && std::ranges::any_of(kWords, has));
}

void RejectTooWide(std::string_view where) {
  RejectData(where, "it has more than the limit of {} columns; keep those that you need",
             kMostColumns);
}

std::string Excerpt(std::string_view cell) {
  constexpr std::size_t kLongest = 40;
  if (cell.size() <= kLongest) return std::string(cell);
  std::size_t end = kLongest;
  while (end > 0 && (static_cast<unsigned char>(cell[end]) & 0xc0) == 0x80) --end;
  return std::string(cell.substr(0, end)) + "...";
}

}  // namespace ratecheck::rates
