#include <algorithm>
#include <utility>

#include "readings.h"

namespace ratecheck::rates {

Notes ScanWithoutClosingRows(const Table& table, const std::vector<std::size_t>& label_columns,
                             const RowVisitor& visit) {
  struct Held {
    std::size_t place;
    std::string label;
    std::vector<std::string> cells;
  };
  std::vector<Held> held;
  std::vector<std::string> of_curves;
  bool is_first = true;
  Notes notes = table.scan([&](const Row& row) {
    const auto column = std::ranges::find_if(label_columns, [&](std::size_t k) {
      return NamesASummary(row.cells[k]) && !Contains(of_curves, row.cells[k]);
    });
    const bool at_start = std::exchange(is_first, false);
    if (column != label_columns.end()) {
      const std::string label(row.cells[*column]);
      if (!at_start && !Contains(held, label, &Held::label)) {
        held.push_back({row.place, label, {row.cells.begin(), row.cells.end()}});
        return true;
      }
      of_curves.push_back(label);
    }
    for (const Held& earlier : std::exchange(held, {})) {
      of_curves.push_back(earlier.label);
      visit({earlier.place, Cells(earlier.cells.begin(), earlier.cells.end())});
    }
    return visit(row);
  });
  LineTally closing;
  for (const Held& row : held) closing.Add(row.place);
  closing.Report("Closing rows skipped that sum up the others", notes, table.has_lines);
  return notes;
}

}  // namespace ratecheck::rates
