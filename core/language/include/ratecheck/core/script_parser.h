// Reads formulas, and assignments such as "m = 0.9*m + g; w = w - eta*m".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/core/script.h"

namespace ratecheck::core {

struct Grammar {
  struct Input {
    std::string name;
    unsigned varies;
  };

  std::vector<Input> inputs = {};
  // A rule assigns its first input, and what it reads before assigning is state. Any other text
  // ends in an expression, its result.
  bool is_rule = false;
  bool has_sums = false;
  bool has_draws = false;
  // Every unknown name is an input, and the graph keeps to the text.
  bool is_open = false;
  // Assignments that come before the text's own.
  std::string_view preamble = {};
};

// These throw FormulaError.
Script ParseScript(std::string_view text, const Grammar& grammar, const Constants& constants);
// The offset at which a text first has this name, if it does.
std::optional<std::size_t> FindName(std::string_view text, std::string_view name);

}  // namespace ratecheck::core
