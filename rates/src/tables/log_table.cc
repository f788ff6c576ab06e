// A log as a table: a row for each line with a hinted name, and a column for each name.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "tables/formats.h"
#include "tables/line_tally.h"
#include "tables/log_line.h"
#include "tables/records.h"
#include "tables/sheet.h"

namespace ratecheck::rates {
namespace {

// Both are normalized. "finished step" will do for "step".
bool EndsWithWords(std::string_view name, std::string_view words) {
  return !words.empty() && name.ends_with(words) &&
         (name.size() == words.size() || name[name.size() - words.size() - 1] == ' ');
}

// Calls `visit` with each line that is no comment, and with the reader that is at it.
template <typename Visit>
void ForEachLine(std::string_view text, const std::string& name, Visit visit) {
  LogLine line;
  for (RecordReader reader(text, kNoSeparator, name); reader.Next();) {
    if (reader.is_comment()) continue;
    line.Read(reader.text());
    visit(line, reader);
  }
}

// A name that comes again on one line opens another column, told apart for now by a line break.
void AddCell(Sheet& sheet, std::string name, std::uint32_t row, std::string_view cell) {
  constexpr std::size_t kMostRepeats = 8;
  for (std::size_t k = 0; k < kMostRepeats; ++k, name += '\n') {
    Sheet::Column& column = sheet.ColumnFor(name);
    if (!column.cells.empty() && column.cells.back().row == row) continue;
    sheet.Add(column, row, cell);
    return;
  }
}

// "Epoch 3/10" is the third. The total is the same throughout, so no exponent depends on this.
void DropTotals(const Sheet& sheet, Sheet::Column& column) {
  const auto total = [&](const Sheet::Cell& cell) {
    const std::string_view text = sheet.Text(cell);
    return text.substr(std::min(text.find('/'), text.size()));
  };
  if (column.cells.empty() || !CountsProgress(column.name)) return;
  const std::string_view first = total(column.cells[0]);
  if (!std::ranges::all_of(column.cells, [&](const auto& cell) { return total(cell) == first; }))
    return;
  for (Sheet::Cell& cell : column.cells) cell.length -= static_cast<std::uint32_t>(first.size());
}

// Nothing marks where a name begins, so one that alone ends as a hinted name is taken for it.
void ShortenNames(const TableHints& hints, std::vector<std::string>& names, Notes& notes) {
  for (const std::string& hint : hints.names) {
    const auto ends_so = [plain = Normalized(hint)](const std::string& name) {
      return EndsWithWords(Normalized(name), plain);
    };
    if (std::ranges::count_if(names, ends_so) != 1) continue;
    std::string& name = *std::ranges::find_if(names, ends_so);
    if (Normalized(name) == Normalized(hint)) continue;
    notes.push_back(fmt::format("'{}' was taken for {}.", Excerpt(name), hint));
    name = hint;
  }
}

}  // namespace

LogSigns LookForLog(std::string_view text, const std::string& name, const TableHints& hints) {
  constexpr std::size_t kSampledBytes = 1 << 20;
  std::map<std::string, std::size_t> lines_by_name;
  ForEachLine(text.substr(0, kSampledBytes), name, [&](const LogLine& line, const RecordReader&) {
    for (const auto& pair : line.pairs)
      lines_by_name[Normalized(pair.name)] += IsNumber(pair.value) ? 1 : 0;
  });
  std::erase_if(lines_by_name, [](const auto& item) { return item.second < 2; });
  LogSigns signs{lines_by_name.size()};
  for (const std::string& hint : hints.names) {
    const auto ends_so = [plain = Normalized(hint)](const auto& item) {
      return EndsWithWords(item.first, plain);
    };
    if (!PlainNumber(hint) && std::ranges::any_of(lines_by_name, ends_so)) ++signs.hinted;
  }
  return signs;
}

Table ParseLogTable(std::string_view text, const std::string& name, const TableHints& hints,
                    const LogSigns& signs) {
  std::vector<std::string> hinted(hints.names.size());
  std::ranges::transform(hints.names, hinted.begin(), Normalized);
  const auto is_wanted = [&](const LogLine::Pair& pair) {
    const std::string plain = Normalized(pair.name);
    return signs.hinted == 0 || std::ranges::any_of(hinted, [&](const std::string& h) {
             return EndsWithWords(plain, h);
           });
  };
  Sheet sheet;
  LineTally others;
  ForEachLine(text, name, [&](const LogLine& line, const RecordReader& reader) {
    if (std::ranges::none_of(line.pairs, is_wanted)) {
      others.Add(reader.line());
      return;
    }
    const auto row = static_cast<std::uint32_t>(reader.line() - 1);
    for (const auto& pair : line.pairs) AddCell(sheet, std::string(pair.name), row, pair.value);
    if (!line.label.empty()) AddCell(sheet, "label", row, line.label);
    if (sheet.columns.size() > kMostColumns)
      RejectTooWide(fmt::format("{}:{}", name, reader.line()));
  });
  for (Sheet::Column& column : sheet.columns) {
    column.name.erase(column.name.find_last_not_of('\n') + 1);
    DropTotals(sheet, column);
  }
  Table table{.name = name, .columns = sheet.Names()};
  Notes notes;
  others.Report("Other lines of the log skipped", notes);
  ShortenNames(hints, table.columns, notes);
  table.scan = ScanOf(std::move(sheet), 0, notes, name);
  return table;
}

}  // namespace ratecheck::rates
