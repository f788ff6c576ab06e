#include <algorithm>
#include <cmath>
#include <utility>
#include "data_sets.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/table.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMagicBytes = 4;
constexpr unsigned char kUnsignedBytes = 0x08;
constexpr unsigned char kLastType = 0x0e;

std::size_t BigEndian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

constexpr std::size_t kMostCells = 32 << 20;

}  // namespace

bool LooksLikeIdx(std::string_view content) {
  return content.size() >= 3 && content[0] == 0 && content[1] == 0 &&
         content[2] >= kUnsignedBytes && content[2] <= kLastType;
}

IdxArray ParseIdx(std::string_view content, const std::string& name) {
  if (!LooksLikeIdx(content))
    RejectData(name, "it is no IDX file: those begin with the bytes 00 00 08");
  if (content[2] != kUnsignedBytes) {
    RejectData(name, "its values have the IDX type {:#04x}; only unsigned bytes (0x08) are read",
               static_cast<int>(content[2]));
  }
  const std::size_t rank =
      content.size() < kMagicBytes ? 1 : static_cast<unsigned char>(content[3]);
  if (content.size() < kMagicBytes * (1 + rank))
    RejectData(name, "it is truncated within its header; fetch it again");
  IdxArray array{{}, content.substr(kMagicBytes * (1 + rank))};
  double promised = 1;  // Four-byte sizes can overflow any integer.
  for (std::size_t k = 1; k <= rank; ++k) {
    array.shape.push_back(BigEndian(content.substr(kMagicBytes * k, kMagicBytes)));
    promised *= static_cast<double>(array.shape.back());
  }
  if (rank == 0 || !(promised > 0)) RejectData(name, "its header promises no values at all");
  if (promised > kLargestDataFile) {
    RejectData(
        name,
        "its header promises {:.3g} bytes, above the limit of {} MiB; it is damaged or too large",
        promised, kLargestDataFile >> 20);
  }
  const auto held = static_cast<double>(array.values.size());
  if (held != promised) {
    RejectData(name,
               "it is {}: its header promises {:.0f} values and it holds {:.0f}; fetch it again",
               held < promised ? "truncated" : "too long", promised, held);
  }
  return array;
}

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
