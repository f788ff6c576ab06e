// A log as a table: a row for each line with a hinted name, and a column for each name.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "formats.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/log_line.h"
#include "records.h"

namespace ratecheck::rates {
namespace {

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

// "Step" is "step", but N is not n.
std::string KeyOf(std::string_view name) {
  return name.size() > 2 ? Normalized(name) : std::string(name);
}

// A name that comes again on one line opens another column.
void AddCell(Sheet& sheet, std::string_view name, std::uint32_t row, std::string_view cell) {
  constexpr std::size_t kMostRepeats = 8;
  std::string key = KeyOf(name);
  for (std::size_t k = 0; k < kMostRepeats; ++k, key += '\n') {
    Sheet::Column& column = sheet.ColumnFor(key);
    if (column.cells.empty()) column.name = name;
    if (!column.cells.empty() && column.cells.back().row == row) continue;
    sheet.Add(column, row, cell);
    return;
  }
}

void AddLine(Sheet& sheet, const LogLine& line, std::uint32_t row) {
  constexpr std::size_t kMostNameless = 4;
  for (std::size_t k = 0; k < std::min(line.numbers.size(), kMostNameless); ++k)
    AddCell(sheet, fmt::format("number{}", k + 1), row, line.numbers[k]);
  for (const auto& pair : line.pairs) AddCell(sheet, pair.name, row, pair.value);
  if (!line.label.empty()) AddCell(sheet, kLabelColumn, row, line.label);
}

// Beside the wanted lines, those with a setting that was named above them all, such as a block's
// "lr = 0.1". Its values can then tell the blocks apart.
void AddSettings(Sheet& sheet, const LogLine& line, std::uint32_t row, bool above_all) {
  constexpr std::size_t kMostSettings = 32;
  for (const auto& pair : line.pairs) {
    const bool has_room = above_all && sheet.columns.size() < kMostSettings;
    if (has_room || sheet.column_by_name.contains(KeyOf(pair.name)))
      AddCell(sheet, pair.name, row, pair.value);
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
  std::vector<std::string> hinted;
  for (const auto* names : {&hints.names, &hints.settings})
    std::ranges::transform(*names, std::back_inserter(hinted), Normalized);
  const auto is_wanted = [&](const LogLine::Pair& pair) {
    const std::string plain = Normalized(pair.name);
    return signs.hinted == 0 || std::ranges::any_of(hinted, [&](const std::string& h) {
             return EndsWithWords(plain, h);
           });
  };
  Sheet sheet;
  sheet.text.reserve(text.size());
  LineTally others;
  bool above_all = true;
  ForEachLine(text, name, [&](const LogLine& line, const RecordReader& reader) {
    const auto row = static_cast<std::uint32_t>(reader.line() - 1);
    if (std::ranges::none_of(line.pairs, is_wanted)) {
      others.Add(reader.line());
      AddSettings(sheet, line, row, above_all);
      return;
    }
    above_all = false;
    AddLine(sheet, line, row);
    if (sheet.columns.size() > kMostColumns)
      RejectTooWide(fmt::format("{}:{}", name, reader.line()));
  });
  Notes notes;
  others.Report("Lines of the log without the wanted names", notes);
  const std::optional<std::size_t> label_column = CompleteLog(sheet, hints, name, notes);
  Table table{.name = name, .columns = sheet.Names(), .label_column = label_column};
  table.scan = ScanOf(std::move(sheet), 0, notes, name);
  return table;
}

}  // namespace ratecheck::rates
