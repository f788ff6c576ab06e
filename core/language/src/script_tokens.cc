#include "script_tokens.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "ratecheck/core/formula.h"

namespace ratecheck::core {
namespace {

// Compiling a text recurses as deep as it is long.
constexpr std::size_t kMostTokens = 4000;

// Longer ones first.
constexpr std::array<std::string_view, 24> kSymbols = {
    "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "+", "-",
    "*",  "/",  "^",  "<",  ">",  "=",  "(",  ")",  ",",  ";",  "?", ":"};

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsInName(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

Token TokenAt(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  if (IsDigit(rest[0]) || rest[0] == '.') {
    double number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc())
      throw FormulaError(text, offset, "this is no number that a double holds");
    return {Token::Kind::kNumber, rest.substr(0, end - rest.data()), offset, number};
  }
  if (IsInName(rest[0]))
    return {Token::Kind::kName, {rest.begin(), std::ranges::find_if_not(rest, IsInName)}, offset};
  if (rest.starts_with("**")) throw FormulaError(text, offset, "write a power with ^");
  for (const std::string_view symbol : kSymbols) {
    if (rest.starts_with(symbol)) return {Token::Kind::kSymbol, symbol, offset};
  }
  throw FormulaError(text, offset,
                     static_cast<unsigned char>(rest[0]) > 127
                         ? "this character is not ASCII; type eta, -, * and = in its place"
                         : "this character has no meaning here");
}

bool IsOperator(const Token& token) {
  return token.kind == Token::Kind::kSymbol && token.text != "(" && token.text != ")";
}

}  // namespace

std::vector<Token> Tokenize(std::string_view text) {
  std::vector<Token> tokens;
  int open_brackets = 0;
  std::size_t line_end = 0;  // The last one.
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == '\n') line_end = offset;
    if (static_cast<unsigned char>(text[offset]) <= ' ') continue;
    if (tokens.size() >= kMostTokens) throw FormulaError(text, offset, "the text is too long");
    const Token token = TokenAt(text, offset);
    if (!tokens.empty() && line_end > tokens.back().offset && open_brackets <= 0 &&
        !IsOperator(tokens.back()) && !IsOperator(token))
      tokens.push_back({Token::Kind::kSymbol, ";", line_end});
    tokens.push_back(token);
    open_brackets += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    offset += token.text.size() - 1;
  }
  tokens.push_back({Token::Kind::kEnd, "", text.size()});
  return tokens;
}

std::string OnOneLine(std::string_view text) {
  std::string line;
  std::size_t end = 0;
  for (const Token& token : Tokenize(text)) {
    const std::string_view gap = text.substr(end, token.offset - end);
    const bool ends_line = token.kind == Token::Kind::kEnd || text[token.offset] == '\n';
    if (end > 0 && !ends_line)
      line.append(text[end - 1] == '\n' || gap.find('\n') < gap.size() ? 1 : gap.size(), ' ');
    line += token.text;
    end = token.offset + token.text.size();
  }
  return line;
}

}  // namespace ratecheck::core
