// Arithmetic on named numbers, such as "ceil(2 * T^(1 / beta))".
#pragma once

#include <functional>
#include <string>

namespace ratecheck::rates {

// A number, a word or a formula as the user wrote it, and where.
struct Entry {
  std::string text = {};
  std::string where = {};
};

// Asks `variable` for each name that the formula uses. Throws InputError for a malformed formula
// and for a result that is not finite.
double Evaluate(const Entry& formula, const std::function<double(const std::string&)>& variable);

}  // namespace ratecheck::rates
