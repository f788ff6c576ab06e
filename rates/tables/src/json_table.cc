#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/json_sheets.h"

namespace ratecheck::rates {
namespace {

// Rows that are plain lists have their names elsewhere. Returns how many rows those take up.
std::size_t NameListedRows(const JsonSheets& sheets, const Sheet& sheet,
                           std::vector<std::string>& names) {
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (names[k] != std::to_string(k + 1)) return 0;
  }
  // As pandas and Weights & Biases write a table: {"columns": [...], "data": [[...]]}.
  if (const auto top = sheets.by_path.find(""); top != sheets.by_path.end()) {
    for (const Sheet::Column& column : top->second.columns) {
      if (column.name != "columns" || column.cells.size() != names.size()) continue;
      for (std::size_t k = 0; k < names.size(); ++k) names[k] = top->second.Text(column.cells[k]);
      return 0;
    }
  }
  std::vector<std::string> first;
  for (const Sheet::Column& column : sheet.columns) {
    const bool filled = !column.cells.empty() && column.cells[0].row == 0;
    first.emplace_back(filled ? sheet.Text(column.cells[0]) : "");
  }
  if (std::ranges::none_of(first, IsNumber)) {
    names = first;
    return 1;
  }
  constexpr double kEarliestWallTime = 1e9;
  if (names.size() == 3 && PlainNumber(first[0]) > kEarliestWallTime) {
    names = {"Wall time", "Step", "Value"};  // As in TensorBoard's CSV.
  } else {
    names.assign(names.size(), "");
  }
  return 0;
}

struct List {
  std::string path;
  Sheet* sheet;
  std::vector<std::string> names;
  std::size_t first_row = 0;
  std::size_t hinted = 0;
};

// As for {"euler": [...], "rk2": [...]}. A column without a name is known by its number, after a
// line break.
Sheet SideBySide(const std::vector<List>& lists) {
  Sheet joined;
  for (std::size_t start = 0; const List& list : lists) {
    for (std::size_t k = 0; k < list.names.size(); ++k) {
      Sheet::Column& column =
          joined.ColumnFor(list.names[k].empty() ? fmt::format("\n{}", k) : list.names[k]);
      for (const Sheet::Cell& cell : list.sheet->columns[k].cells) {
        if (cell.row >= list.first_row)
          joined.Add(column, static_cast<std::uint32_t>(start + cell.row), list.sheet->Text(cell));
      }
    }
    start += list.sheet->rows;
  }
  Sheet::Column& paths = joined.columns.emplace_back(Sheet::Column{"path"});
  for (std::uint32_t row = 0; const List& list : lists) {
    const Sheet::Cell label{0, static_cast<std::uint32_t>(list.path.size()), joined.text.size()};
    joined.text += list.path;
    for (const std::size_t end = row + list.sheet->rows; row < end; ++row)
      paths.cells.push_back({row, label.length, label.offset});
  }
  return joined;
}

}  // namespace

bool LooksLikeJson(std::string_view text) {
  const auto skip_space = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  };
  for (skip_space(); text.starts_with('#') || text.starts_with("//"); skip_space())
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  const std::string_view line = text.substr(0, text.find('\n'));
  // Flat dictionaries that Python printed are read as a log.
  if (text.starts_with("{'")) return line.find('[') != std::string_view::npos;
  if (!text.starts_with('[')) return text.starts_with('{') && !text.starts_with("{} &");
  // Unlike a title such as "[INFO] started".
  const std::size_t second = text.find_first_not_of(" \t\n", 1);
  return (second != std::string_view::npos &&
          std::string_view("[{\"]").find(text[second]) != std::string_view::npos) ||
         line.find_first_not_of("[], 0123456789.eE+-") == std::string_view::npos;
}

Table ParseJsonTable(std::string text, const std::string& name, const TableHints& hints) {
  JsonSheets sheets = FlattenJson(std::move(text), name);
  std::vector<List> lists;
  for (auto& [path, sheet] : sheets.by_path) {
    List& list = lists.emplace_back(List{path, &sheet, sheet.Names()});
    list.first_row = NameListedRows(sheets, sheet, list.names);
    list.hinted = CountHinted(hints, list.names);
  }
  std::erase_if(lists, [](const List& list) { return list.sheet->cells == 0 && list.hinted == 0; });
  if (lists.empty())
    RejectData(name, R"(it has no list of records or values, such as [{{"n": 1, "error": 0.5}}])");
  const List best = std::ranges::max(
      lists, {}, [](const List& list) { return std::pair(list.hinted, list.sheet->cells); });
  // Without a name to go by, only lists with the same columns are alike.
  std::erase_if(lists, [&](const List& list) {
    return best.hinted > 0 ? list.hinted < best.hinted : list.names != best.names;
  });
  Table table{.name = name, .columns = best.names, .has_lines = sheets.has_lines};
  if (lists.size() == 1) {
    table.scan = ScanOf(std::move(*best.sheet), best.first_row, sheets.notes, name);
    return table;
  }
  sheets.notes.push_back(fmt::format(
      "{} lists were read as one table, with their place in the column path.", lists.size()));
  Sheet joined = SideBySide(lists);
  table.columns = joined.Names();
  for (std::string& column : table.columns) {
    if (column.starts_with('\n')) column.clear();
  }
  table.scan = ScanOf(std::move(joined), 0, sheets.notes, name);
  return table;
}

}  // namespace ratecheck::rates
