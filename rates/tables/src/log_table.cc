// A log as a table: a row for each line with a hinted name, and a column for each name.

#include <algorithm>
#include <map>
#include <utility>

#include "formats.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/log_line.h"
#include "records.h"

namespace ratecheck::rates {
namespace {

// Calls `visit` with each line that is no comment, and with the reader that is at it.
void ForEachLine(std::string_view text, const std::string& name, const auto& visit) {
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

// Calls `visit` with each name and value. The entries of a list are name.1, name.2 and so on.
void ForEachValue(const LogLine& line, const auto& visit) {
  constexpr std::size_t kMostNameless = 4;
  for (std::size_t k = 0; k < std::min(line.numbers.size(), kMostNameless); ++k)
    visit(fmt::format("number{}", k + 1), line.numbers[k]);
  for (const auto& pair : line.pairs) {
    const char before = *(pair.value.data() - 1);
    const Cells entries = before == '[' || before == '(' ? Pieces(pair.value, ", ;") : Cells();
    const bool is_list =
        entries.size() > 1 && !IsNumber(pair.value) && std::ranges::all_of(entries, IsNumber);
    if (!is_list) visit(pair.name, pair.value);
    for (std::size_t k = 0; is_list && k < entries.size(); ++k)
      visit(fmt::format("{}.{}", pair.name, k + 1), entries[k]);
  }
}

void AddLine(Sheet& sheet, const LogLine& line, std::uint32_t row) {
  ForEachValue(line, [&](std::string_view name, std::string_view value) {
    AddCell(sheet, name, row, value);
  });
  for (const auto& pair : line.pairs) {
    if (!pair.unit.empty()) AddCell(sheet, fmt::format("{} unit", pair.name), row, pair.unit);
  }
  if (!line.label.empty()) AddCell(sheet, kLabelColumn, row, line.label);
}

// A progress bar, at a count short of its total.
bool IsUnderWay(const LogLine& line, std::string_view text) {
  const auto is_short = [](std::string_view count) {
    return count.find('/') != kNone && ReadingsOf(count).with_point < 1;
  };
  return std::ranges::any_of(line.numbers, is_short) && R"(%\||>[.\]]|\.\.\]|━)"_re.IsIn(text);
}

std::string SettingsIn(const LogLine& line, const TableHints& hints) {
  std::string all;
  ForEachValue(line,
               [&](auto&& key, auto value) { all += IsAmong(hints.settings, key) ? value : ""; });
  return all;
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
    ForEachValue(line, [&](std::string_view key, std::string_view value) {
      const bool counts = !key.starts_with("number") || IsAmong(hints.names, key) || key.size() > 7;
      if (counts && IsNumber(value)) ++lines_by_name[Normalized(NameOfList(std::string(key)))];
    });
  });
  std::erase_if(lines_by_name, [](const auto& item) { return item.second < 2; });
  LogSigns signs{lines_by_name.size()};
  for (const std::string& hint : hints.names) {
    const auto ends_so = [plain = Normalized(NameOfList(hint))](const auto& item) {
      return EndsWithWords(item.first, plain);
    };
    if (!PlainNumber(hint) && std::ranges::any_of(lines_by_name, ends_so)) ++signs.hinted;
  }
  return signs;
}

Table ParseLogTable(const std::shared_ptr<const std::string>& text, const std::string& name,
                    const TableHints& hints, const LogSigns& signs) {
  std::vector<std::string> hinted;
  for (const auto* names : {&hints.names, &hints.settings})
    Append(hinted, Mapped(Mapped(*names, NameOfList), Normalized));
  const auto is_wanted = [&](const LogLine::Pair& pair) {
    const std::string plain = Normalized(pair.name);
    return signs.hinted == 0 || std::ranges::any_of(hinted, [&](const std::string& h) {
             return EndsWithWords(plain, h);
           });
  };
  Sheet sheet;
  sheet.text.reserve(text->size());
  LineTally others;
  bool above_all = true;
  // As a timing on a line of its own is.
  const bool wants_bare = IsAmong(hints.names, "number1") && !IsAmong(hints.settings, "number1");
  std::uint32_t drawn = 0;  // One more than the row of a bar under way.
  std::string drawn_for;
  ForEachLine(*text, name, [&](const LogLine& line, const RecordReader& reader) {
    const auto row = static_cast<std::uint32_t>(reader.line() - 1);
    const bool is_bare =
        wants_bare && !line.numbers.empty() && line.numbers[0].data() == Trim(reader.text()).data();
    if (!is_bare && std::ranges::none_of(line.pairs, is_wanted)) {
      others.Add(reader.line());
      AddSettings(sheet, line, row, above_all);
      return;
    }
    above_all = false;
    // The next drawing of a bar replaces it, unless a setting tells them apart.
    const bool is_under_way = IsUnderWay(line, reader.text());
    const std::string settings = is_under_way || drawn > 0 ? SettingsIn(line, hints) : "";
    if (std::exchange(drawn, is_under_way ? row + 1 : 0) == row && row > 0 &&
        settings == drawn_for) {
      for (Sheet::Column& column : sheet.columns)
        if (!column.cells.empty() && column.cells.back().row + 1 == row) column.cells.pop_back();
    }
    drawn_for = settings;
    AddLine(sheet, line, row);
    if (sheet.columns.size() > kMostColumns)
      RejectTooWide(fmt::format("{}:{}", name, reader.line()));
  });
  Notes notes;
  others.Report("Lines of the log without the wanted names", notes);
  const std::optional<std::size_t> label_column = CompleteLog(sheet, hints, name, notes);
  Table table{.name = name,
              .columns = sheet.Names(),
              .has_lists = true,
              .label_column = label_column,
              .text = text};
  table.scan = ScanOf(std::move(sheet), 0, notes, name);
  return table;
}

}  // namespace ratecheck::rates
