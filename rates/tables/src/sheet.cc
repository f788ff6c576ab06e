#include "ratecheck/tables/sheet.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

// Each row of a scan looks at every column.
constexpr double kMostGridCells = 2e9;

void ScanSheet(const Sheet& sheet, std::size_t first_row, const RowVisitor& visit) {
  std::vector<std::deque<Sheet::Cell>::const_iterator> next =
      Mapped(sheet.columns, [&](const Sheet::Column& column) { return column.cells.begin(); });
  std::vector<std::string_view> cells(next.size());
  for (std::size_t row = 0; row < sheet.rows; ++row) {
    bool filled = false;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      cells[k] = {};
      for (; next[k] != sheet.columns[k].cells.end() && next[k]->row == row; ++next[k])
        cells[k] = sheet.Text(*next[k]);
      filled = filled || !cells[k].empty();
    }
    if (filled && row >= first_row && !visit({row + 1, cells})) return;
  }
}

}  // namespace

Sheet::Column& Sheet::ColumnFor(const std::string& name) {
  const auto [place, is_new] = column_by_name.try_emplace(name, columns.size());
  return is_new ? columns.emplace_back(Column{name}) : columns[place->second];
}

void Sheet::Add(Column& column, std::uint32_t row, std::string_view cell) {
  rows = std::max<std::size_t>(rows, row + 1);
  if (cell.empty()) return;
  column.cells.push_back({row, static_cast<std::uint32_t>(cell.size()), text.size()});
  text += cell;
  ++cells;
}

std::vector<std::string> Sheet::Names() const { return Mapped(columns, &Column::name); }

std::function<Notes(const RowVisitor&)> ScanOf(Sheet sheet, std::size_t first_row, Notes notes,
                                               const std::string& name) {
  if (static_cast<double>(sheet.rows) * static_cast<double>(sheet.columns.size()) >
      kMostGridCells) {
    RejectData(name, "its {} rows of {} columns are beyond the limit of {:g} cells", sheet.rows,
               sheet.columns.size(), kMostGridCells);
  }
  for (Sheet::Column& column : sheet.columns) {
    if (!std::ranges::is_sorted(column.cells, {}, &Sheet::Cell::row))
      std::ranges::sort(column.cells, {}, [](const auto& c) { return std::pair(c.row, c.offset); });
  }
  return [kept = std::make_shared<const Sheet>(std::move(sheet)), first_row,
          notes = std::move(notes)](const RowVisitor& visit) {
    ScanSheet(*kept, first_row, visit);
    return notes;
  };
}

}  // namespace ratecheck::rates
