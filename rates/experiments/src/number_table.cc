#include <algorithm>
#include <cmath>
#include <utility>

#include "data_files.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/table.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMostCells = 32 << 20;

}  // namespace

NumberTable ParseNumberTable(std::string content, const std::string& name,
                             const std::string& encoding) {
  Table table = ParseTable(std::move(content), name, {.strict = true, .encoding = encoding});
  const bool named = std::ranges::count(table.columns, "") < std::ssize(table.columns);
  const std::size_t first = named && table.columns[0].empty() ? 1 : 0;
  std::size_t end = table.columns.size();
  // Thousands are not grouped in a data set, so 1,234 needs no option.
  std::ranges::replace_if(
      table.decimals, [](Decimal mark) { return mark != Decimal::kPoint; }, Decimal::kComma);
  NumberTable numbers;
  table.scan([&](const Row& row) {
    // A separator at the end of a line opens no column.
    if (numbers.values.empty() && table.columns.back().empty() && row.cells.back().empty()) --end;
    if (numbers.values.size() > kMostCells)
      RejectData(table.Where(row.place), "there are more than {} numbers; use a part of the file",
                 kMostCells);
    for (std::size_t k = first; k < end; ++k) {
      std::optional<double> value = PlainNumber(row.cells[k]);
      if (!value) value = table.Number(row, k);
      if (!value || !std::isfinite(*value)) {
        RejectData(table.Where(row.place),
                   "cell {} is '{}', but must be a finite number; fill it in, or remove the row or "
                   "the column. A header is one line, with no number in it",
                   k + 1, Excerpt(row.cells[k]));
      }
      numbers.values.push_back(*value);
    }
    return true;
  });
  if (numbers.values.empty()) RejectData(name, "it has no row of numbers");
  numbers.columns = end - first;
  for (std::size_t k = first; named && k < end; ++k) numbers.names.push_back(table.columns[k]);
  return numbers;
}

}  // namespace ratecheck::rates
