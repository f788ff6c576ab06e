#include <algorithm>
#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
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

// Where the sizes are a list in each record, as in a chart's traces, each entry gets a row.
void PairLists(Table& table, const TableHints& hints) {
  const auto is_list = [&](const std::string& name) { return IsAmong(table.columns, name + ".1"); };
  if (std::ranges::none_of(hints.settings, is_list)) return;
  std::vector<std::string> names;
  std::vector<std::vector<std::size_t>> entries;  // For each name.
  for (std::size_t k = 0; k < table.columns.size(); ++k) {
    const std::string name = NameOfList(table.columns[k]);
    if (!Contains(names, name)) names.push_back(name);
    entries.resize(names.size());
    entries[IndexOf(names, name)].push_back(k);
  }
  table.columns = names;
  table.scan = [scan = table.scan, entries](const RowVisitor& visit) {
    return scan([&](const Row& row) {
      for (std::size_t at = 0;; ++at) {
        bool goes_on = false;
        const Cells cells = Mapped(entries, [&](const std::vector<std::size_t>& list) {
          if (list.size() == 1) return row.cells[list[0]];
          goes_on = goes_on || (at < list.size() && !row.cells[list[at]].empty());
          return at < list.size() ? row.cells[list[at]] : "";
        });
        if (!goes_on || !visit({row.place, cells})) return !goes_on;
      }
    });
  };
}

}  // namespace

bool LooksLikeJson(std::string_view text) {
  const auto start = R"(^[ \t]*(?!#|//)(?=\S))"_re.Find(text);
  if (start.empty()) return false;
  // Neither the flat dictionaries that Python prints, nor LaTeX, nor a title such as "[INFO] ...".
  return R"(\A(?:\{(?!'|\} &)|\{'.*\[|\[\s*[\[{"\]]|\[[-+\[\], \d.eE]*$))"_re.IsIn(
      text.substr(start[0].end() - text.begin(), 1 << 16));
}

Table ParseJsonTable(std::string text, const std::string& name, const TableHints& hints) {
  JsonSheets sheets = FlattenJson(std::move(text), name);
  std::vector<List> lists;
  for (auto& [path, sheet] : sheets.by_path) {
    List& list = lists.emplace_back(List{path, &sheet, sheet.Names()});
    list.first_row = NameListedRows(sheets, sheet, list.names);
    list.hinted = CountHinted(hints, Mapped(list.names, NameOfList));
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
  Table table{
      .name = name, .columns = best.names, .has_lines = sheets.has_lines, .has_lists = true};
  if (lists.size() == 1) {
    table.scan = ScanOf(std::move(*best.sheet), best.first_row, sheets.notes, name);
    PairLists(table, hints);
    return table;
  }
  sheets.notes.push_back(fmt::format(
      "{} lists were read as one table, with their place in the column path.", lists.size()));
  Sheet joined = SideBySide(lists);
  table.columns = joined.Names();
  std::ranges::replace_if(
      table.columns, [](auto& c) { return c.starts_with('\n'); }, "");
  table.scan = ScanOf(std::move(joined), 0, sheets.notes, name);
  return table;
}

}  // namespace ratecheck::rates
