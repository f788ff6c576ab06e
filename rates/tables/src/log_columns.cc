#include <algorithm>
#include <set>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

using Cell = Sheet::Cell;
using Column = Sheet::Column;

// Nothing marks where a name begins, so one that alone ends as the wanted name is taken for it.
void Rename(Sheet& sheet, const std::string& wanted, const std::string& file, Notes& notes) {
  const std::string plain = Normalized(wanted);
  std::vector<Column*> longer;
  const Column* same = nullptr;
  for (Column& column : sheet.columns) {
    const std::string name = Normalized(column.name);
    if (name == plain) same = &column;
    if (name != plain && EndsWithWords(name, plain)) longer.push_back(&column);
  }
  if (same == nullptr && longer.size() == 1) {
    notes.push_back(fmt::format("'{}' was taken for {}.", Excerpt(longer[0]->name), Trim(wanted)));
    longer[0]->name = Trim(wanted);
  }
  if (same == nullptr || same->cells.size() != 1) return;
  for (const Column* other : longer) {
    if (other->cells.size() > 1)
      RejectData(fmt::format("{}:{}", file, same->cells[0].row + 1),
                 "this is the only line with {}; did you mean '{}'?", same->name,
                 Excerpt(other->name));
  }
}

std::vector<bool> RowsWithValues(const Sheet& sheet, const TableHints& hints) {
  std::vector<bool> has_value(sheet.rows);
  for (const Column& column : sheet.columns) {
    if (!IsAmong(Mapped(hints.names, NameOfList), NameOfList(column.name)) ||
        IsAmong(hints.settings, column.name))
      continue;
    for (const Cell& cell : column.cells) has_value[cell.row] = true;
  }
  return has_value;
}

// Without the lines that only look back, as "Loading best model, epoch 1" does among "Epoch 3":
// they have a label where most have none, and a value that has come before.
std::vector<Cell> WithoutMentions(const Sheet& sheet, const Column& column, const Column* labels) {
  const auto has_label = [&](const Cell& cell) {
    return labels != nullptr && std::ranges::binary_search(labels->cells, cell.row, {}, &Cell::row);
  };
  const bool labels_are_rare =
      2 * std::ranges::count_if(column.cells, has_label) <= std::ssize(column.cells);
  std::vector<Cell> cells;
  std::set<std::string_view> seen;
  for (const Cell& cell : column.cells) {
    const std::string_view count = sheet.Text(cell).substr(0, sheet.Text(cell).find('/'));
    if (seen.insert(count).second || !labels_are_rare || !has_label(cell)) cells.push_back(cell);
  }
  return cells;
}

// As for "Epoch 3" above its losses. Returns false, and changes nothing, unless the column is on no
// line with a value and begins above them all.
bool CarryDown(const Sheet& sheet, Column& column, const Column* labels,
               const std::vector<bool>& has_value) {
  if (std::ranges::any_of(column.cells, [&](const Cell& cell) { return has_value[cell.row]; }))
    return false;
  const auto first =
      static_cast<std::uint32_t>(std::ranges::find(has_value, true) - has_value.begin());
  const std::vector<Cell> cells = WithoutMentions(sheet, column, labels);
  if (first == has_value.size() || cells.empty() || cells[0].row > first) return false;
  column.cells.clear();
  auto next = cells.begin();
  for (std::uint32_t row = first; row < has_value.size(); ++row) {
    while (next != cells.end() && next->row < row) ++next;
    if (has_value[row]) column.cells.push_back({row, (next - 1)->length, (next - 1)->offset});
  }
  // The last one stays, so that a size without any value is seen.
  if (cells.back().row > column.cells.back().row) column.cells.push_back(cells.back());
  return true;
}

bool Varies(const Sheet& sheet, const Column& column) {
  return std::ranges::any_of(column.cells, [&](const Cell& cell) {
    return sheet.Text(cell) != sheet.Text(column.cells[0]);
  });
}

// Having no label sets a line apart from those with one.
void CompleteLabels(Sheet& sheet, Column& labels, std::vector<bool> lacks_label) {
  for (const Cell& cell : labels.cells) lacks_label[cell.row] = false;
  for (std::uint32_t row = 0; row < lacks_label.size(); ++row) {
    if (lacks_label[row]) sheet.Add(labels, row, "none");
  }
}

}  // namespace

bool EndsWithWords(std::string_view name, std::string_view words) {
  return !words.empty() && name.ends_with(words) &&
         (name.size() == words.size() || name[name.size() - words.size() - 1] == ' ');
}

std::optional<std::size_t> CompleteLog(Sheet& sheet, const TableHints& hints,
                                       const std::string& file, Notes& notes) {
  for (const auto* names : {&hints.names, &hints.settings}) {
    for (const std::string& wanted : *names) Rename(sheet, wanted, file, notes);
  }
  const auto found = sheet.column_by_name.find(kLabelColumn);
  Column* labels = found == sheet.column_by_name.end() ? nullptr : &sheet.columns[found->second];
  const std::vector<bool> has_value = RowsWithValues(sheet, hints);
  constexpr std::size_t kMostCarried = 16;
  std::size_t carried = 0;
  for (Column& column : sheet.columns) {
    const bool is_setting = IsAmong(hints.settings, column.name);
    const bool may_part_blocks = carried < kMostCarried && Varies(sheet, column);
    if (&column == labels || (!is_setting && !may_part_blocks) ||
        !CarryDown(sheet, column, labels, has_value))
      continue;
    ++carried;
    if (is_setting)
      notes.push_back(fmt::format(
          "{} stands on lines of its own, and was taken to hold for those below.", column.name));
  }
  if (labels == nullptr) return std::nullopt;
  CompleteLabels(sheet, *labels, has_value);
  return found->second;
}

}  // namespace ratecheck::rates
