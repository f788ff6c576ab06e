// What the cells of a column mean where none of them can tell alone.
#include <algorithm>
#include <cmath>
#include <set>

#include "formats.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

using FirstOfColumn = std::vector<std::string>;

std::vector<double> LogsOf(const FirstOfColumn& cells, const Spelling& spelling,
                           bool comma = false) {
  std::vector<double> logs;
  for (const std::string& cell : cells) {
    const auto [with_point, with_comma, shares_power] = ReadingsOf(cell, spelling);
    const double value =
        (with_point && !(comma && with_comma) ? with_point : with_comma).value_or(0);
    if (value > 0) logs.push_back(std::log2(value));
  }
  return logs;
}

// A wrong reading makes a column jump, as 800, 1.6, 3.2 does.
bool JumpsLess(const std::vector<double>& logs, const std::vector<double>& other) {
  const auto way = [](const std::vector<double>& values) {
    double sum = 0;
    for (std::size_t k = 1; k < values.size(); ++k) sum += std::abs(values[k] - values[k - 1]);
    return sum;
  };
  return way(logs) + 1 < way(other);
}

// The mark that the cells show, as 0.5 does and 1.600 does not. kDoubtful if they show both.
Decimal MarkOf(const FirstOfColumn& cells, Decimal mark = Decimal::kUnknown) {
  for (const std::string& cell : cells) {
    const Readings readings = ReadingsOf(cell);
    if (readings.with_point.has_value() == readings.with_comma.has_value()) continue;
    const Decimal own = readings.with_point ? Decimal::kPoint : Decimal::kComma;
    mark = mark == Decimal::kUnknown || mark == own ? own : Decimal::kDoubtful;
  }
  return mark;
}

// A column's own cells decide, and failing those the rest of the table, unless that makes it jump.
Decimal DecimalOf(const FirstOfColumn& cells, Decimal elsewhere, bool has_semicolons) {
  const Decimal own = MarkOf(cells);
  if (own != Decimal::kUnknown) return own == Decimal::kDoubtful ? Decimal::kUnknown : own;
  const bool comma = elsewhere == Decimal::kComma;
  if (JumpsLess(LogsOf(cells, {}, !comma), LogsOf(cells, {}, comma))) return Decimal::kDoubtful;
  if (elsewhere != Decimal::kUnknown) return elsewhere == Decimal::kDoubtful ? own : elsewhere;
  const auto is_whole = [](const std::string& c) {
    return IsNumber(c) && c.find_first_of(".,") == kNone;
  };
  return has_semicolons && std::ranges::any_of(cells, is_whole) ? Decimal::kDoubtful : own;
}

// Mesh widths such as 1/4 and 1/8 change below the line, and a counter above it.
bool Counts(const FirstOfColumn& cells, const std::string& name, const TableHints& hints) {
  std::set<std::string> above;
  std::set<std::string> below;
  for (const std::string& cell : cells) {
    if (cell.find('/') == kNone) continue;
    above.insert(cell.substr(0, cell.find('/')));
    below.insert(cell.substr(cell.find('/')));
  }
  if (CountsProgress(name)) return above.size() >= below.size();
  return above.size() > below.size() && (name.empty() || IsAmong(hints.settings, name));
}

Spelling SpellingOf(const FirstOfColumn& cells) {
  const auto has = [&](std::string_view ending) {
    return std::ranges::any_of(cells, [&](const std::string& c) { return c.ends_with(ending); });
  };
  // Alone, 5m may as well be minutes or thousandths. Beside 10³, 10² is a hundred.
  Spelling spelling{.small_m = has("k") || has("b"),
                    .has_sides = has("²") != has("³") && !has("⁴") && !has("¹"),
                    .aspect = MeshOf(cells[0]).value_or(Mesh{}).aspect};
  // Beside 1K, 512B is bytes, and beside 350M, 1.3B is billions.
  Spelling of_bytes = spelling;
  of_bytes.b_is_bytes = true;
  if (has("KB") || has("kB") || has("MB") || has("iB") ||
      JumpsLess(LogsOf(cells, of_bytes), LogsOf(cells, spelling)))
    spelling = of_bytes;
  // As in 512, 1K, 2K, where only 1024 makes them all powers of two.
  Spelling binary = spelling;
  binary.kilo = 1024;
  const std::vector<double> logs = LogsOf(cells, binary);
  const bool doubles = std::ranges::all_of(logs, [](double log) { return log == std::round(log); });
  return doubles && (spelling.b_is_bytes || (!has("B") && !has("b"))) ? binary : spelling;
}

}  // namespace

void FindSpellings(Table& table, const TableHints& hints) {
  const ColumnSamples samples = FirstCells(table);
  Decimal anywhere = Decimal::kUnknown;
  for (const FirstOfColumn& cells : samples) anywhere = MarkOf(cells, anywhere);
  const Decimal mark = hints.decimal == Decimal::kUnknown ? table.mark : hints.decimal;
  table.decimals.assign(samples.size(), mark);
  table.spellings.assign(samples.size(), {});
  for (std::size_t k = 0; k < samples.size(); ++k) {
    const FirstOfColumn& cells = samples[k];
    if (mark == Decimal::kUnknown)
      table.decimals[k] = DecimalOf(cells, anywhere, table.has_semicolons);
    if (std::ranges::all_of(cells, [](const std::string& c) { return PlainNumber(c).has_value(); }))
      continue;
    table.spellings[k] = SpellingOf(cells);
    table.spellings[k].counts = Counts(cells, table.columns[k], hints);
  }
  if (!hints.strict) FindUnits(table, samples, hints);
}

}  // namespace ratecheck::rates
