#include "tables/text_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "data/data_file.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kSampledRecords = 1000;
constexpr std::size_t kSampledBytes = 1 << 18;
// A header is held against this many rows, so that a later table of another width has no say.
constexpr std::size_t kRowsBelow = 20;

struct Record {
  std::vector<std::string> cells;
  std::vector<Extent> extents;
  std::string_view text;
  std::string_view rest;
  std::size_t line;
  std::size_t next_line;
  bool is_comment;
  std::size_t numbers;

  [[nodiscard]] bool is_row() const { return !is_comment && numbers > 0 && cells.size() > 1; }
};

std::vector<Record> Sample(std::string_view text, char separator, const std::string& name) {
  constexpr std::size_t kFewest = 4;
  std::vector<Record> records;
  for (RecordReader reader(text, separator, name);
       records.size() < kSampledRecords &&
       (records.size() < kFewest || text.size() - reader.rest().size() < kSampledBytes) &&
       reader.Next();) {
    const auto& cells = reader.cells();
    records.push_back({{cells.begin(), cells.end()},
                       reader.Extents(),
                       reader.text(),
                       reader.rest(),
                       reader.line(),
                       reader.next_line(),
                       reader.is_comment(),
                       static_cast<std::size_t>(std::ranges::count_if(cells, IsNumber))});
  }
  return records;
}

// Those of the commonest width among the first rows.
std::vector<const Record*> RowsOf(std::span<const Record> records) {
  std::map<std::size_t, std::size_t> numbers_by_width;
  std::size_t seen = 0;
  for (const Record& record : records) {
    if (record.is_row() && seen++ < kRowsBelow)
      numbers_by_width[record.cells.size()] += record.numbers;
  }
  if (seen == 0) return {};
  const std::size_t width =
      std::ranges::max_element(numbers_by_width, {}, [](const auto& w) { return w.second; })->first;
  std::vector<const Record*> rows;
  for (const Record& record : records) {
    if (record.is_row() && record.cells.size() == width) rows.push_back(&record);
  }
  return rows;
}

// The header of a data frame without names counts its columns from 0.
bool CountsColumns(const std::vector<std::string>& cells) {
  const std::size_t unnamed = cells[0].empty() ? 1 : 0;
  std::size_t counting = unnamed;
  while (counting < cells.size() && cells[counting] == std::to_string(counting - unnamed))
    ++counting;
  return (counting == cells.size() || (counting + 1 == cells.size() && !IsNumber(cells.back()))) &&
         counting + unnamed > 2;
}

// For rows that have more fields than the header has names: the field of each name, if that is
// certain.
std::vector<std::size_t> NamedFields(const Record& header, std::span<const Record* const> rows,
                                     char separator) {
  const std::size_t width = rows[0]->cells.size();
  const auto fields_where = [&](auto is_named) {
    std::vector<std::size_t> fields;
    for (std::size_t k = 0; k < width; ++k) {
      if (is_named(k)) fields.push_back(k);
    }
    return fields.size() == header.cells.size() ? fields : std::vector<std::size_t>();
  };
  // R gives the quoted row names no heading.
  const auto has_row_name = [](const Record* row) { return row->text.starts_with('"'); };
  if (width == header.cells.size() + 1 && std::ranges::all_of(rows, has_row_name))
    return fields_where([](std::size_t k) { return k > 0; });
  if (!IsAligned(separator)) return {};
  // deal.II puts the rates under the heading of their error, and a dash where there is none yet.
  std::vector<std::size_t> fields = fields_where([&](std::size_t k) {
    return std::ranges::none_of(rows, [&](const Record* row) { return row->cells[k] == "-"; });
  });
  // Single spaces line up by chance.
  const auto is_padded = [](const Record* record) {
    return record->text.find("  ") != std::string_view::npos;
  };
  const bool padded = is_padded(&header) || std::ranges::any_of(rows, is_padded);
  for (const auto edge : {&Extent::end, &Extent::begin}) {
    if (!fields.empty() || !padded) break;
    fields = fields_where([&](std::size_t k) {
      const std::size_t place = rows[0]->extents[k].*edge;
      return std::ranges::binary_search(header.extents, place, {}, edge) &&
             std::ranges::all_of(rows,
                                 [&](const Record* r) { return r->extents[k].*edge == place; });
    });
  }
  return fields;
}

// Returns whether the names fit the rows.
bool NameColumns(const Record& header, std::span<const Record* const> rows, TextLayout& layout) {
  const std::size_t width = rows[0]->cells.size();
  layout.names = header.cells;
  layout.name_extents = header.extents;
  while (layout.names.size() > width && layout.names.back().empty()) layout.names.pop_back();
  if (layout.separator == kBlanks && layout.names.size() > width) {
    const std::vector<Record> wide = Sample(header.text, kWideBlanks, "");
    if (!wide.empty() && wide[0].cells.size() >= width) {
      layout.names = wide[0].cells;
      layout.name_extents = wide[0].extents;
    }
  }
  for (std::string& name : layout.names) {
    if (IsAligned(layout.separator) && name.ends_with(',')) name.pop_back();
  }
  if (layout.names.size() >= width) return layout.names.size() == width;
  if (std::ranges::all_of(rows, [](const Record* row) { return row->cells.back().empty(); }))
    return true;

  const std::vector<std::size_t> fields = NamedFields(header, rows, layout.separator);
  if (fields.empty() && !IsAligned(layout.separator)) return false;
  layout.name_extents.clear();
  layout.names.assign(width, "");
  for (std::size_t k = 0; k < fields.size(); ++k) layout.names[fields[k]] = header.cells[k];
  if (!fields.empty()) return true;
  layout.why_unnamed = fmt::format(
      "the header on line {} has {} names for {} fields, and it is unclear which they belong to",
      header.line, header.cells.size(), width);
  return false;
}

struct Candidate {
  TextLayout layout;
  // Hinted names, a fit to the rows, numbers, names, no comment, and the lower of two lines.
  std::tuple<std::size_t, bool, std::size_t, std::size_t, bool, std::size_t> score;
};

// `header` is null for a table without one.
std::optional<Candidate> Try(const Record* header, std::span<const Record> below, char separator,
                             const TableHints& hints) {
  const std::vector<const Record*> rows = RowsOf(below);
  if (rows.empty()) return std::nullopt;
  TextLayout layout{separator};
  const std::vector<std::string>& first = rows[0]->cells;
  layout.first_numeric =
      static_cast<std::size_t>(std::ranges::find_if(first, IsNumber) - first.begin());
  std::size_t numbers = 0;
  for (const Record* row : rows) numbers += row->numbers;
  if (header == nullptr) {
    const Record& start =
        hints.strict ? *std::ranges::find(below, false, &Record::is_comment) : *rows[0];
    layout.names.resize(first.size());
    layout.body = {start.text.begin(), start.rest.end()};
    layout.body_line = start.line;
    return Candidate{layout, {0, true, numbers, 0, true, 0}};
  }
  const bool fits = NameColumns(*header, rows, layout);
  const std::size_t hinted =
      std::max(CountHinted(hints, layout.names), CountHinted(hints, header->cells));
  const bool numeric = hints.numeric_header && header->numbers > 1 && !header->is_comment;
  const bool counts = CountsColumns(header->cells);
  if (header->numbers > 0 && hinted == 0 && !numeric && !counts) return std::nullopt;
  layout.header = header->text;
  layout.body = header->rest;
  layout.body_line = header->next_line;
  const auto unnamed = static_cast<std::size_t>(std::ranges::count(layout.names, ""));
  return Candidate{layout,
                   {hinted, fits, numbers + (numeric || counts ? header->numbers : 0),
                    layout.names.size() - unnamed, !header->is_comment, header->line}};
}

[[noreturn]] void RejectShapeless(std::string_view text, const std::string& name) {
  RecordReader reader(text, ',', name);
  if (!reader.Next()) RejectData(name, "it is empty");
  RejectData(name,
             "it has no row of numbers in two or more columns, split by commas, semicolons, tabs, "
             "bars or spaces; line {} is '{}'",
             reader.line(), Excerpt(reader.text()));
}

}  // namespace

TextLayout FindLayout(std::string_view text, const std::string& name, const TableHints& hints) {
  std::optional<Candidate> best;
  for (const char separator : {'\t', ';', '|', ',', kBlanks, kWideBlanks}) {
    const std::vector<Record> records = Sample(text, separator, name);
    const auto consider = [&](std::optional<Candidate> candidate, const Record* header) {
      if (!candidate || (best && candidate->score <= best->score)) return;
      best = std::move(candidate);
      const std::size_t top = header != nullptr ? header->line : best->layout.body_line;
      best->layout.lines_above = static_cast<std::size_t>(std::ranges::count_if(
          records, [&](const Record& r) { return r.line < top && !r.is_comment; }));
    };
    consider(Try(nullptr, records, separator, hints), nullptr);
    bool below_rows = false;
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Record& record = records[i];
      // Below rows of numbers, a line with numbers heads a table only if it has a hinted name.
      const bool may_head = !below_rows || CountHinted(hints, record.cells) > 0;
      if (record.cells.size() > 1 && (may_head || (!hints.strict && record.numbers == 0)))
        consider(Try(&record, std::span(records).subspan(i + 1), separator, hints), &record);
      below_rows = below_rows || record.is_row();
    }
  }
  if (!best) RejectShapeless(text, name);
  return best->layout;
}

}  // namespace ratecheck::rates
