#include "ratecheck/sources/key.h"

#include <fmt/ranges.h>

#include <cmath>
#include "ratecheck/input/errors.h"

namespace ratecheck::rates {

Method ParseMethod(std::string_view name, std::string_view where) {
  return Choose<Method>("method", name, {"simulate", "solve"}, where);
}

Domain Domain::For(Method method) const {
  // Keeps every product of steps and eigenvalues within a double.
  constexpr double kLargestSolved = 1e60;
  if (method != Method::kSolve) return *this;
  if (most_when_solved) return Whole(least, *most_when_solved);
  return real_when_solved ? Domain{least, kLargestSolved} : *this;
}

bool Domain::TakesNumbers() const {
  return !any_text && formula.empty() && (words.empty() || also_numbers);
}

bool Domain::Contains(double number) const {
  return (least_excluded ? number > least : number >= least) && number <= most &&
         (!whole || number == std::floor(number));
}

std::string Domain::Describe() const {
  if (any_text) return path ? "a path" : "text";
  if (also_numbers)
    return fmt::format("{}, or {}", Domain{least, most, least_excluded, whole}.Describe(),
                       fmt::join(words, ", "));
  if (!formula.empty())
    return fmt::format("{}{}{}", fmt::join(words, ", "), words.empty() ? "" : ", or ", formula);
  if (!words.empty()) return fmt::format("one of {}", fmt::join(words, ", "));
  if (whole) {
    return fmt::format("a whole number from {:g} to {:g}{}", least, most,
                       real_when_solved ? ", or larger for the solver" : "");
  }
  if (std::isfinite(most) && least_excluded)
    return fmt::format("above {:g} and at most {:g}", least, most);
  if (std::isfinite(most)) return fmt::format("from {:g} to {:g}", least, most);
  if (std::isinf(least)) return "a number";
  return fmt::format("{} {:g}", least_excluded ? "above" : "at least", least);
}

std::string ToText(const Parameter& parameter) {
  return std::visit([](const auto& value) { return fmt::to_string(value); }, parameter);
}

}  // namespace ratecheck::rates
