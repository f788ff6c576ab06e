#include "program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/tables/columns.h"

namespace ratecheck::rates {
namespace {

constexpr const char* kOutputName = "its output";

using Printed = std::map<double, double>;  // One quantity of one seed, by size.

// A size may be printed with fewer digits than it has.
std::optional<double> ValueAt(const Printed& printed, double size) {
  const double slack = size * (size == std::round(size) ? 5e-6 : 1e-3);
  const auto first = printed.lower_bound(size - slack);
  const auto end = printed.upper_bound(size + slack);
  if (first == end) return std::nullopt;
  return std::ranges::min_element(first, end, {},
                                  [&](const auto& row) { return std::abs(row.first - size); })
      ->second;
}

class PrintedValues {
 public:
  PrintedValues(const Table& table, const WantedRows& wanted) : wanted_(wanted) {
    const std::size_t size = wanted.sizes.empty() ? 0 : FindColumn(table, wanted.size_name);
    const std::size_t seed = wanted.seeds.empty() ? 0 : FindColumn(table, "seed");
    std::vector<std::size_t> columns =
        Mapped(wanted.quantities, [&](const std::string& name) { return FindColumn(table, name); });
    table.scan([&](const Row& row) {
      const auto at = wanted.sizes.empty() ? std::optional(0.0) : table.Number(row, size);
      const auto of = wanted.seeds.empty() ? std::optional(0.0) : table.Number(row, seed);
      for (std::size_t q = 0; q < columns.size() && at && of && std::isfinite(*at + *of); ++q) {
        const std::string_view cell = row.cells[columns[q]];
        if (const std::optional<double> value = table.Number(row, columns[q])) {
          if (Keep(values_[{*of, q}], *at, *value)) continue;
          RejectData(table.Where(row.place),
                     "this is a second, different {} for the same size and seed; print it once, or "
                     "give the other another name",
                     wanted.quantities[q]);
        } else if (!IsMissing(cell)) {
          RejectData(table.Where(row.place), "{} is '{}', but must be a number",
                     wanted.quantities[q], Excerpt(cell));
        }
      }
      return true;
    });
  }

  // A run may stop where it diverges.
  Outcome At(double size, std::uint64_t seed) {
    Outcome outcome;
    const auto is_finite = [](const auto& row) { return std::isfinite(row.second); };
    for (std::size_t q = 0; q < wanted_.quantities.size(); ++q) {
      const Printed& printed = values_[{static_cast<double>(seed), q}];
      const std::optional<double> value = ValueAt(printed, size);
      if (value ? !std::isfinite(*value) : !std::ranges::all_of(printed, is_finite)) return {};
      if (!value) RejectMissing(printed, wanted_.quantities[q], size, seed);
      outcome.push_back(*value);
    }
    return outcome;
  }

 private:
  // False if a size that is wanted has another value already, as from a line for the test set.
  [[nodiscard]] bool Keep(Printed& printed, double size, double value) const {
    const double earlier = std::exchange(printed.try_emplace(size, value).first->second, value);
    const auto is_this = [&](double wanted) { return ValueAt({{size, 0}}, wanted).has_value(); };
    return earlier == value || !std::isfinite(value) ||
           (!wanted_.sizes.empty() && std::ranges::none_of(wanted_.sizes, is_this));
  }

  [[noreturn]] void RejectMissing(const Printed& printed, const std::string& quantity, double size,
                                  std::uint64_t seed) const {
    const std::string whose = wanted_.seeds.empty() ? "" : fmt::format(" for the seed {}", seed);
    if (printed.empty()) RejectData(kOutputName, "it has no value of {}{}", quantity, whose);
    const auto nearest = std::ranges::min_element(
        printed, {}, [&](const auto& row) { return std::abs(row.first - size); });
    RejectData(kOutputName,
               "it has no {} at {} = {}{}, and the nearest is at {}; give the budget sizes that it "
               "prints, or pass them as {{sizes}}",
               quantity, wanted_.size_name, size, whose, nearest->first);
  }

  const WantedRows& wanted_;
  std::map<std::pair<double, std::size_t>, Printed> values_;  // By seed and quantity.
};

}  // namespace

Outcomes ReadPrintedTable(std::string output, const WantedRows& wanted) {
  // Only the names and the numbers count, whatever else the program prints.
  TableHints hints{.names = wanted.quantities, .encoding = std::nullopt};
  if (!wanted.sizes.empty()) hints.settings.push_back(wanted.size_name);
  if (!wanted.seeds.empty()) hints.settings.emplace_back("seed");
  Append(hints.names, hints.settings);
  PrintedValues values(ParseTable(std::move(output), kOutputName, hints), wanted);
  Outcomes outcomes;
  for (const double size : wanted.sizes.empty() ? std::vector{0.0} : wanted.sizes) {
    std::vector<Outcome>& of_size = outcomes.emplace_back();
    for (const std::uint64_t seed :
         wanted.seeds.empty() ? std::vector<std::uint64_t>{0} : wanted.seeds)
      of_size.push_back(values.At(size, seed));
  }
  return outcomes;
}

}  // namespace ratecheck::rates
