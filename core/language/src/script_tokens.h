#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace ratecheck::core {

struct Token {
  enum class Kind { kNumber, kName, kSymbol, kEnd };

  Kind kind;
  std::string_view text;
  std::size_t offset;
  double number = 0;
};

// The end of a line is a ";", unless an operator or a bracket carries the statement on. The last
// token is kEnd. Throws FormulaError.
std::vector<Token> Tokenize(std::string_view text);

}  // namespace ratecheck::core
