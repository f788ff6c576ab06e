#include <algorithm>
#include <cmath>
#include <functional>

#include "ratecheck/tables/numbers.h"
#include "ratecheck/verify/lists.h"
#include "text_layout.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kRowsCompared = 12;
constexpr std::size_t kMostSizeFields = 4;

double NumberAt(SampledRows rows, std::size_t row, std::size_t field) {
  const Readings readings = ReadingsOf(rows[row]->cells[field]);
  return readings.with_point.value_or(readings.with_comma.value_or(std::nan("")));
}

// Whether most of a field follows from the ratios of the field before it, to the digits of an
// order.
bool Follows(SampledRows rows, std::size_t field,
             const std::function<double(double ratio, std::size_t row)>& order) {
  std::size_t compared = 0;
  std::size_t agreeing = 0;
  for (std::size_t row = 1; row < std::min(rows.size(), kRowsCompared); ++row) {
    const double printed = std::abs(NumberAt(rows, row, field));
    const double ratio = NumberAt(rows, row - 1, field - 1) / NumberAt(rows, row, field - 1);
    if (!std::isfinite(printed)) continue;
    ++compared;
    const double miss = std::abs(std::abs(order(ratio, row)) - printed);
    if (printed > 0.2 && miss < 0.06 + 0.02 * printed) ++agreeing;
  }
  return agreeing > 1 && 3 * agreeing >= 2 * compared;
}

// As a ratio, per halving, or against one of the first fields, which may count cells in 2 or 3
// dimensions.
bool IsLocalOrder(SampledRows rows, std::size_t field) {
  if (Follows(rows, field, [](double ratio, std::size_t) { return ratio; }) ||
      Follows(rows, field, [](double ratio, std::size_t) { return std::log2(ratio); }))
    return true;
  for (std::size_t size = 0; size < std::min(field - 1, kMostSizeFields); ++size) {
    for (const double dimensions : {1, 2, 3}) {
      const auto order = [&](double ratio, std::size_t row) {
        return dimensions * std::log(ratio) /
               std::log(NumberAt(rows, row - 1, size) / NumberAt(rows, row, size));
      };
      if (Follows(rows, field, order)) return true;
    }
  }
  return false;
}

}  // namespace

bool IsPlusMinus(std::string_view cell) { return Contains(kPlusMinus, cell); }

std::vector<bool> FindCompanions(SampledRows rows) {
  const std::vector<std::string>& last = rows.back()->cells;
  std::vector<bool> companions(last.size());
  for (std::size_t k = 1; k < last.size(); ++k) {
    const auto begins_it = [&](std::string_view sign) { return last[k].starts_with(sign); };
    companions[k] = last[k].starts_with('(') || last[k].starts_with('[') ||
                    (last[k].ends_with(')') && !IsNumber(last[k])) || IsPlusMinus(last[k - 1]) ||
                    std::ranges::any_of(kPlusMinus, begins_it) || SecondsIn(last[k]) ||
                    (k > 1 && IsLocalOrder(rows, k));
  }
  return companions;
}

}  // namespace ratecheck::rates
