#include <algorithm>
#include <tuple>
#include <utility>

#include "data/data_file.h"
#include "tables/formats.h"
#include "tables/json_sheets.h"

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
  Table table{.name = name, .has_lines = sheets.has_lines};
  Sheet* best = nullptr;
  std::size_t first_row = 0;
  std::pair<std::size_t, std::size_t> best_score;
  for (auto& [path, sheet] : sheets.by_path) {
    std::vector<std::string> names = sheet.Names();
    const std::size_t heading_rows = NameListedRows(sheets, sheet, names);
    const std::pair score(CountHinted(hints, names), sheet.cells);
    if (score <= best_score) continue;
    std::tie(best, best_score, first_row, table.columns) =
        std::tuple(&sheet, score, heading_rows, names);
  }
  if (best == nullptr)
    RejectData(name, R"(it has no list of records or values, such as [{{"n": 1, "error": 0.5}}])");
  table.scan = ScanOf(std::move(*best), first_row, sheets.notes, name);
  return table;
}

}  // namespace ratecheck::rates
