// A log as a table: a row for each line with a hinted name, and a column for each name.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "input.h"
#include "tables/formats.h"
#include "tables/line_tally.h"
#include "tables/log_line.h"
#include "tables/records.h"
#include "tables/sheet.h"

namespace ratecheck::rates {
namespace {

constexpr const char* kLabel = "label";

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

void AddLine(Sheet& sheet, const LogLine& line, std::uint32_t row) {
  constexpr std::size_t kMostNameless = 4;
  for (std::size_t k = 0; k < std::min(line.numbers.size(), kMostNameless); ++k)
    AddCell(sheet, fmt::format("number{}", k + 1), row, line.numbers[k]);
  for (const auto& pair : line.pairs) AddCell(sheet, std::string(pair.name), row, pair.value);
  if (!line.label.empty()) AddCell(sheet, kLabel, row, line.label);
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

// Nothing marks where a name begins, so one that alone ends as a wanted name is taken for it.
void ShortenNames(const std::vector<std::string>& wanted, Sheet& sheet, Notes& notes) {
  for (const std::string& hint : wanted) {
    const auto ends_so = [plain = Normalized(hint)](const Sheet::Column& column) {
      return EndsWithWords(Normalized(column.name), plain);
    };
    if (std::ranges::count_if(sheet.columns, ends_so) != 1) continue;
    std::string& name = std::ranges::find_if(sheet.columns, ends_so)->name;
    if (Normalized(name) == Normalized(hint)) continue;
    notes.push_back(fmt::format("'{}' was taken for {}.", Excerpt(name), Trim(hint)));
    name = Trim(hint);
  }
}

bool IsAmong(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, Normalized(name), Normalized) > 0;
}

std::vector<bool> RowsWithValues(const Sheet& sheet, const TableHints& hints) {
  std::vector<bool> has_value(sheet.rows);
  for (const Sheet::Column& column : sheet.columns) {
    if (!IsAmong(hints.names, column.name) || IsAmong(hints.settings, column.name)) continue;
    for (const Sheet::Cell& cell : column.cells) has_value[cell.row] = true;
  }
  return has_value;
}

// As for "Epoch 3" above its losses. Returns false, and changes nothing, unless the column is on no
// line with a value and begins above them all.
bool CarryDown(Sheet::Column& column, const std::vector<bool>& has_value) {
  const auto first = static_cast<std::uint32_t>(
      std::find(has_value.begin(), has_value.end(), true) - has_value.begin());
  if (first == has_value.size() || column.cells.empty() || column.cells[0].row > first ||
      std::ranges::any_of(column.cells,
                          [&](const Sheet::Cell& cell) { return has_value[cell.row]; }))
    return false;
  std::deque<Sheet::Cell> carried;
  auto next = column.cells.begin();
  for (std::uint32_t row = first; row < has_value.size(); ++row) {
    while (next != column.cells.end() && next->row < row) ++next;
    if (has_value[row]) carried.push_back({row, (next - 1)->length, (next - 1)->offset});
  }
  // The last one stays, so that a size without any value is seen.
  if (column.cells.back().row > carried.back().row) carried.push_back(column.cells.back());
  column.cells = std::move(carried);
  return true;
}

// Having no label sets a line apart from those with one. Returns the labels' column.
std::optional<std::size_t> CompleteLabels(Sheet& sheet, std::vector<bool> lacks_label) {
  const auto found = sheet.column_by_name.find(kLabel);
  if (found == sheet.column_by_name.end()) return std::nullopt;
  Sheet::Column& labels = sheet.columns[found->second];
  for (const Sheet::Cell& cell : labels.cells) lacks_label[cell.row] = false;
  for (std::uint32_t row = 0; row < lacks_label.size(); ++row) {
    if (lacks_label[row]) sheet.Add(labels, row, "none");
  }
  return found->second;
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
  LineTally others;
  ForEachLine(text, name, [&](const LogLine& line, const RecordReader& reader) {
    if (std::ranges::none_of(line.pairs, is_wanted)) {
      others.Add(reader.line());
      return;
    }
    AddLine(sheet, line, static_cast<std::uint32_t>(reader.line() - 1));
    if (sheet.columns.size() > kMostColumns)
      RejectTooWide(fmt::format("{}:{}", name, reader.line()));
  });
  for (Sheet::Column& column : sheet.columns) {
    column.name.erase(column.name.find_last_not_of('\n') + 1);
    DropTotals(sheet, column);
  }
  Notes notes;
  others.Report("Other lines of the log skipped", notes);
  ShortenNames(hints.names, sheet, notes);
  ShortenNames(hints.settings, sheet, notes);
  const std::vector<bool> has_value = RowsWithValues(sheet, hints);
  for (Sheet::Column& column : sheet.columns) {
    if (IsAmong(hints.settings, column.name) && CarryDown(column, has_value))
      notes.push_back(fmt::format(
          "{} stands on lines of its own, and was taken to hold for those below.", column.name));
  }
  Table table{
      .name = name, .columns = sheet.Names(), .label_column = CompleteLabels(sheet, has_value)};
  table.scan = ScanOf(std::move(sheet), 0, notes, name);
  return table;
}

}  // namespace ratecheck::rates
