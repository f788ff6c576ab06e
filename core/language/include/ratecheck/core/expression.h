// A formula whose names get their values only when it is evaluated, as "ceil(2 * T^(1 / beta))". It
// is computed just as it is written, since a last digit can decide what ceil gives.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/core/formula.h"

namespace ratecheck::core {

struct Inequality;

class Expression {
 public:
  // Throws FormulaError.
  explicit Expression(std::string_view text);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> Names() const;  // In alphabetical order.
  double operator()(const std::function<double(const std::string&)>& value_of) const;

  // The parts that it adds up or takes the max of. Any other is its own only term.
  [[nodiscard]] std::vector<Expression> Terms() const;
  [[nodiscard]] std::optional<Inequality> AsInequality() const;

 private:
  [[nodiscard]] Expression Operand(std::size_t k) const;

  std::shared_ptr<const Script> script_;
  std::size_t node_;
};

struct Inequality {
  Expression left;
  Expression right;
  bool is_greater;
  bool is_strict;
};

}  // namespace ratecheck::core
