#include "text_layout.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "ratecheck/tables/numbers.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

// A header is held against this many rows, so that a later table of another width has no say.
constexpr std::size_t kRowsBelow = 20;

std::vector<const Record*> RowsOfWidth(std::span<const Record> records, std::size_t width) {
  std::vector<const Record*> rows;
  for (const Record& record : records) {
    if (record.is_row && record.cells.size() == width) rows.push_back(&record);
  }
  return rows;
}

// Those of the commonest width among the first rows.
std::vector<const Record*> RowsOf(std::span<const Record> records) {
  // A line of words with some numbers in it counts for little.
  std::map<std::size_t, double> numbers_by_width;
  std::size_t seen = 0;
  for (const Record& record : records) {
    if (record.is_row && seen++ < kRowsBelow)
      numbers_by_width[record.cells.size()] +=
          std::pow(record.numbers, 2) / static_cast<double>(record.cells.size());
  }
  if (seen == 0) return {};
  const std::size_t width =
      std::ranges::max_element(numbers_by_width, {}, [](const auto& w) { return w.second; })->first;
  // "Iterations: 12" may be as wide as the rows that it stands between.
  std::vector<const Record*> rows = RowsOfWidth(records, width);
  const auto is_message = [](const Record* row) {
    return std::ranges::any_of(row->cells, [](auto& c) { return c.ends_with(':') && IsWord(c); });
  };
  if (!std::ranges::all_of(rows, is_message)) std::erase_if(rows, is_message);
  return rows;
}

// A printed data frame leaves out the labels that repeat, so most of its rows may be short.
std::vector<const Record*> WidestRows(std::span<const Record> records) {
  std::size_t width = 0;
  for (const Record& record : records.first(std::min(kRowsBelow, records.size())))
    width = std::max(width, record.is_row ? record.cells.size() : 0);
  return RowsOfWidth(records, width);
}

// The header of a data frame without names counts its columns from 0.
bool CountsColumns(const std::vector<std::string>& cells) {
  if (cells.size() == 1) return cells[0] == "0";
  const std::size_t unnamed = cells[0].empty() ? 1 : 0;
  std::size_t counting = unnamed;
  while (counting < cells.size() && cells[counting] == std::to_string(counting - unnamed))
    ++counting;
  return (counting == cells.size() || (counting + 1 == cells.size() && !IsNumber(cells.back()))) &&
         counting + unnamed > 2;
}

struct ScoredLayout {
  TextLayout layout;
  // Hinted names, a fit to the rows, numbers, names, few columns without one, no comment, and the
  // lower of two lines.
  std::tuple<std::size_t, bool, std::size_t, std::size_t, std::ptrdiff_t, bool, std::size_t> score;
};

std::size_t CountNumbers(SampledRows rows) {
  std::size_t numbers = 0;
  for (const Record* row : rows) numbers += row->numbers;
  return numbers;
}

std::size_t CountDistinct(const std::vector<std::string>& names) {
  std::set<std::string> distinct(names.begin(), names.end());
  // Or blanks would seem to split markdown and LaTeX better than their own marks.
  for (const char* mark : {"", "|", "&", "\\\\"}) distinct.erase(mark);
  return distinct.size();
}

// The candidates that one separator gives.
class Search {
 public:
  Search(std::string_view text, char separator, const std::string& name, const TableHints& hints)
      : records_(Sample(text, separator, name, FewestCells(hints))),
        separator_(separator),
        hints_(hints) {
    // NumPy writes its header as it is given, whatever parts the numbers.
    for (Record& record : records_) {
      if (!record.is_comment || record.cells.size() > 1) continue;
      const std::vector<Record> words = Sample(record.text, kBlanks, name);
      if (!IsAligned(separator) && !words.empty() && CountHinted(hints, words[0].cells) > 1)
        record.cells = words[0].cells;
    }
  }

  void TryLines(std::optional<ScoredLayout>& best) const {
    Consider(WithoutHeader(), best);
    bool below_rows = false;
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const Record& record = records_[i];
      // Below rows of numbers, a line with numbers heads a table only if it has a hinted name.
      const bool may_head = !below_rows || CountHinted(hints_, record.cells) > 0;
      if (record.cells.size() >= FewestCells(hints_) &&
          (may_head || (!hints_.strict && record.numbers == 0)))
        Consider(WithHeader(i), best);
      below_rows = below_rows || record.is_row;
    }
  }

  // Two or three lines near the first row, of which only the last must be free of numbers.
  void TryStacks(std::optional<ScoredLayout>& best) const {
    constexpr std::size_t kMostLines = 3;
    const auto first_row = IndexOf(records_, true, &Record::is_row);
    for (std::size_t end = first_row; end <= std::min(first_row + kMostLines, records_.size());
         ++end) {
      for (std::size_t count = 2; count <= std::min(kMostLines, end); ++count) {
        if (records_[end - 1].numbers == 0) Consider(WithStack(end - count, end), best);
      }
    }
  }

 private:
  static std::size_t FewestCells(const TableHints& hints) { return hints.single_column ? 1 : 2; }

  static void Consider(std::optional<ScoredLayout> candidate, std::optional<ScoredLayout>& best) {
    if (candidate && (!best || candidate->score > best->score)) best = std::move(candidate);
  }

  [[nodiscard]] std::vector<const Record*> RowsFrom(std::size_t first) const {
    return RowsOf(std::span(records_).subspan(first));
  }

  [[nodiscard]] TextLayout Start(const Record& top, SampledRows rows) const {
    const std::vector<std::string>& first = rows[0]->cells;
    return {
        .separator = separator_,
        .field_extents = FieldExtents(rows),
        .first_numeric =
            static_cast<std::size_t>(std::ranges::find_if(first, IsNumber) - first.begin()),
        .text_fields = static_cast<std::size_t>(std::ranges::count_if(rows.back()->cells, IsWord)),
        .lines_above = static_cast<std::size_t>(
            std::ranges::count(records_.data(), &top, false, &Record::is_comment))};
  }

  static void StartBodyBelow(const Record& header, TextLayout& layout) {
    layout.header = header.text;
    layout.body = header.rest;
    layout.body_line = header.next_line;
  }

  [[nodiscard]] std::optional<ScoredLayout> WithoutHeader() const {
    const std::vector<const Record*> rows = RowsFrom(0);
    // Where one column will do, 8,5 is more likely one number than two.
    const auto is_one_number = [](const Record* row) { return IsNumber(row->text); };
    if (rows.empty() ||
        (hints_.single_column && separator_ == ',' && hints_.decimal != Decimal::kPoint &&
         std::ranges::all_of(rows, is_one_number)))
      return std::nullopt;
    const Record& start = hints_.strict ? *FindIn(records_, false, &Record::is_comment) : *rows[0];
    TextLayout layout = Start(start, rows);
    layout.names.resize(rows[0]->cells.size());
    layout.body = {start.text.begin(), start.rest.end()};
    layout.body_line = start.line;
    return ScoredLayout{layout, {0, true, CountNumbers(rows), 0, 0, true, 0}};
  }

  [[nodiscard]] std::optional<ScoredLayout> WithHeader(std::size_t index) const {
    // A header that repeats heads all its blocks.
    const Record& header = *FindIn(records_, records_[index].text, &Record::text);
    std::vector<const Record*> rows = RowsFrom(index + 1);
    if (rows.empty()) return std::nullopt;
    // A label may stand only on the first row of its group.
    if (const Record& top = records_[index + 1]; IsAligned(separator_) && top.is_row &&
                                                 top.cells.size() == header.cells.size() &&
                                                 top.cells.size() > rows[0]->cells.size())
      rows = RowsOfWidth(std::span(records_).subspan(index + 1), top.cells.size());
    TextLayout layout = Start(header, rows);
    const bool fits = NameColumns(header, rows, hints_, layout);
    const std::size_t hinted =
        std::max(CountHinted(hints_, layout.names), CountHinted(hints_, header.cells));
    const bool numeric = (hints_.numeric_header && header.numbers > 1 && !header.is_comment) ||
                         CountsColumns(header.cells);
    if (header.numbers > 0 && hinted == 0 && !numeric) return std::nullopt;
    StartBodyBelow(header, layout);
    layout.hinted = header.numbers == 0 ? hinted : 0;
    return ScoredLayout{layout,
                        {hinted, fits, CountNumbers(rows) + (numeric ? header.numbers : 0),
                         CountDistinct(layout.names), -std::ranges::count(layout.names, ""),
                         !header.is_comment, header.line}};
  }

  [[nodiscard]] std::optional<ScoredLayout> WithStack(std::size_t first, std::size_t end) const {
    const auto below = std::span(records_).subspan(end);
    const std::vector<const Record*> rows =
        IsAligned(separator_) ? WidestRows(below) : RowsOf(below);
    const auto lines = std::span(records_).subspan(first, end - first);
    if (rows.empty() || std::ranges::any_of(lines, &Record::is_comment)) return std::nullopt;
    TextLayout layout = Start(lines[0], rows);
    NameStackedColumns(lines, layout, rows[0]->cells.size());
    std::vector<std::string> spellings = layout.names;
    for (const std::string& name : layout.names)
      spellings.push_back(name.substr(name.rfind('.') + 1));
    layout.hinted = CountHinted(hints_, spellings);
    if (layout.hinted == 0) return std::nullopt;
    StartBodyBelow(lines.back(), layout);
    return ScoredLayout{layout,
                        {layout.hinted, true, CountNumbers(rows), CountDistinct(layout.names),
                         -std::ranges::count(layout.names, ""), true, 0}};
  }

  std::vector<Record> records_;
  char separator_;
  const TableHints& hints_;
};

}  // namespace

std::optional<TextLayout> FindLayout(std::string_view text, const std::string& name,
                                     const TableHints& hints) {
  constexpr std::array kSeparators = {'\t', ';', '|', ',', '&', kBlanks, kWideBlanks};
  std::optional<ScoredLayout> best;
  for (const char separator : kSeparators) Search(text, separator, name, hints).TryLines(best);
  if (!best) return std::nullopt;
  if (std::get<0>(best->score) < CountNames(hints)) {
    for (const char separator : kSeparators) Search(text, separator, name, hints).TryStacks(best);
  }
  return best->layout;
}

bool IsWord(std::string_view cell) {
  return std::ranges::any_of(cell, [](unsigned char c) { return std::isalpha(c) != 0; }) &&
         !IsNumber(cell) && !IsMissing(cell);
}

std::vector<Record> Sample(std::string_view text, char separator, const std::string& name,
                           std::size_t fewest_cells) {
  constexpr std::size_t kFewestRecords = 4;
  constexpr std::size_t kMostRecords = 1000;
  constexpr std::size_t kMostBytes = 1 << 18;
  std::vector<Record> records;
  for (RecordReader reader(text, separator, name);
       records.size() < kMostRecords &&
       (records.size() < kFewestRecords || text.size() - reader.rest().size() < kMostBytes) &&
       reader.Next();) {
    const auto& cells = reader.cells();
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, IsNumber));
    records.push_back({{cells.begin(), cells.end()},
                       reader.Extents(),
                       reader.text(),
                       reader.rest(),
                       reader.line(),
                       reader.next_line(),
                       reader.is_comment(),
                       numbers,
                       !reader.is_comment() && numbers > 0 && cells.size() >= fewest_cells});
  }
  return records;
}

}  // namespace ratecheck::rates
