#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cmath>
#include <utility>
#include "formats.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kLongestNumber = 400;  // The digits of the largest double, written out.
constexpr std::string_view kDigits = "0123456789";

std::string WithAsciiSigns(std::string_view cell) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSigns = {
      {{"\u2212", "-"},
       {"\u2013", "-"},
       {"\u00a0", " "},
       {"\u202f", " "},
       {"\u2009", " "},
       {"\u2019", "'"}}};
  std::string text(cell);
  for (const auto& [sign, ascii] : kSigns) boost::replace_all(text, sign, ascii);
  text.erase(text.find_last_not_of(' ') + 1);
  // A spreadsheet marks a number that is kept as text with an apostrophe.
  return text.erase(0, text.find_first_not_of(" '"));
}

// As papers print it: 5 \times 10^{-3} becomes 5e-3.
void ShortenPowerOfTen(std::string& text) {
  if (text.find('^') == kNone) return;
  std::erase_if(text, [](char c) { return c == '{' || c == '}' || c == ' '; });
  for (const std::string_view times :
       {"\\times10^", "\\cdot10^", "\u00d710^", "\u00b710^", "x10^", "*10^"}) {
    if (const std::size_t at = text.find(times); at != kNone)
      text.erase(at + 1, times.size() - 1)[at] = 'e';
  }
}

// Removes the marks from 1,234,567, and leaves 12,34 and 0,123 as they are.
void Ungroup(std::string& text, char mark) {
  std::size_t at = text.starts_with('-') ? 1 : 0;
  const std::size_t lead = std::min(text.find_first_not_of(kDigits, at), text.size()) - at;
  if (lead == 0 || lead > 3 || text[at] == '0' || text.find_first_of("eEdD") != kNone) return;
  for (at += lead; at < text.size() && text[at] == mark; at += 3) {
    if (std::min(text.find_first_not_of(kDigits, at + 1), text.size()) != at + 4) return;
    text.erase(at, 1);
  }
}

std::optional<double> ReadTerm(std::string text, char decimal) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  const char other = decimal == '.' ? ',' : '.';
  for (const char mark : {other, ' ', '\'', '_'}) Ungroup(text, mark);
  if (text.find(other) != kNone) return std::nullopt;
  std::ranges::replace(text, decimal, '.');
  const std::size_t exponent = text.find_first_not_of("0123456789.", 1);
  if (exponent != kNone && std::string_view("dDqQ").find(text[exponent]) != kNone) {
    text[exponent] = 'e';
  } else if (exponent != kNone && exponent + 4 == text.size() && text.find('.') < exponent &&
             (text[exponent] == '-' || text[exponent] == '+')) {
    text.insert(exponent, 1, 'e');  // Fortran drops the letter to fit a third digit.
  }
  return PlainNumber(text);
}

std::optional<double> MultipleOf(std::string_view suffix, const Multiples& multiples) {
  if (suffix == "B" || suffix == "b") return multiples.b_is_bytes ? 1 : 1e9;
  if (suffix == "m")
    return multiples.small_m ? std::optional(std::pow(multiples.kilo, 2)) : std::nullopt;
  if (suffix.ends_with('B')) suffix.remove_suffix(1);
  const bool binary = suffix.size() == 2 && suffix[1] == 'i';
  if (suffix.size() != 1 && !binary) return std::nullopt;
  const std::size_t power = std::string_view("KMGT").find(suffix[0] == 'k' ? 'K' : suffix[0]) + 1;
  if (power == 0) return std::nullopt;
  return std::pow(binary ? 1024 : multiples.kilo, static_cast<double>(power));
}

// \num{5}, \mathbf{5} and 5_{\pm 1} lose their commands and braces.
void DropTypesetting(std::string& text) {
  if (text.find('{') == kNone) return;
  for (const char* command : {"\\num{", "\\mathbf{", "\\textbf{", "\\underline{", "_{"})
    boost::replace_all(text, command, "{");
  std::erase_if(text, [](char c) { return c == '{' || c == '}'; });
}

// 5.0(-3), 5.0(4)e-3 and (5.0 ± 0.4)e-3 all become 5.0e-3.
void JoinPowerOfTen(std::string& text) {
  const std::size_t open = text.find('(');
  const std::size_t close = text.find(')', open);
  if (close == kNone) return;
  const std::string before(Trim(std::string_view(text).substr(0, open)));
  const std::string inside = text.substr(open + 1, close - open - 1);
  std::string after = text.substr(close + 1);
  if (after.empty() && HasBracketedPower(before, std::string_view(text).substr(open)))
    text = before + 'e' + inside;
  ShortenPowerOfTen(after);
  if (!after.starts_with('e') && !after.starts_with('E')) return;
  if (open == 0 && StartOfRemark(inside) != kNone)
    text = std::string(Trim(inside.substr(0, StartOfRemark(inside)))) + after;
  if (open > 0 && inside.find_first_not_of(kDigits) == kNone) text = before + after;
}

// A program prints 0.5 ± 4e-3, but a paper 5.0 ± 0.4e-3 or 5 ± 1 x 10^-3, and means both.
bool MaySharePower(std::string_view text) {
  const std::size_t start = StartOfRemark(text);
  const std::size_t digit = text.find_first_of(kDigits, start);
  if (digit == kNone || text.substr(0, start).find_first_of("eEdD^") != kNone) return false;
  const std::string_view spread = text.substr(digit);
  const std::size_t power = spread.find_first_not_of("0123456789.,");
  return spread.find("10^") != kNone ||
         (spread[0] == '0' && spread.find_first_of("123456789") < power && power != kNone &&
          std::tolower(spread[power]) == 'e');
}

// A unit of time after the uncertainty is the value's too, unless that has its own.
void DropRemark(std::string& text) {
  const std::size_t start = StartOfRemark(text);
  if (start == kNone) return;
  const std::string unit(Trim(std::string_view(text).substr(text.find_last_of(kDigits) + 1)));
  text.resize(start);
  text.erase(text.find_last_not_of(" $") + 1);
  if (SecondsIn(unit) && text.find_last_of(kDigits) + 1 == text.size()) text += unit;
}

std::optional<double> Read(const std::string& text, char decimal, const Multiples& multiples) {
  if (const std::size_t digit = text.find_last_of(kDigits); digit + 1 < text.size()) {
    const std::string_view unit = Trim(std::string_view(text).substr(digit + 1));
    std::optional<double> factor = SecondsIn(unit);
    if (!factor) factor = MultipleOf(unit, multiples);
    if (factor || unit == "%") {
      const auto count = ReadTerm(text.substr(0, digit + 1), decimal);
      if (!count) return std::nullopt;
      return factor ? *count * *factor : *count / 100;
    }
  }
  const std::size_t sign = text.find_first_of("/^");
  if (sign == kNone) return ReadTerm(text, decimal);
  const auto left = ReadTerm(text.substr(0, sign), decimal);
  const auto right = ReadTerm(text.substr(sign + 1), decimal);
  // 0.6/0.9 is more likely two values than a fraction.
  if (!left || !right || (text[sign] == '/' && *right != std::round(*right))) return std::nullopt;
  return text[sign] == '/' ? *left / *right : std::pow(*left, *right);
}

std::vector<double> LogsOf(const std::vector<std::string>& cells, const Multiples& multiples) {
  std::vector<double> logs;
  for (const std::string& cell : cells) {
    const Readings readings = ReadingsOf(cell, multiples);
    const double value = readings.with_point.value_or(readings.with_comma.value_or(0));
    if (value > 0) logs.push_back(std::log2(value));
  }
  std::ranges::sort(logs);
  return logs;
}

double Spread(const std::vector<double>& logs) {
  return logs.empty() ? 0 : logs.back() - logs.front();
}

}  // namespace

std::size_t StartOfRemark(std::string_view cell) {
  std::size_t open = cell.ends_with(')') ? cell.find('(') : kNone;
  if (cell.ends_with(']')) open = cell.find('[');
  // Words in brackets may change what the number means.
  std::size_t start = kNone;
  if (open != kNone && open > 0) {
    const std::string_view inside = Trim(cell.substr(open + 1, cell.size() - open - 2));
    if (IsMissing(inside) || IsNumber(inside) || StartOfRemark("0" + std::string(inside)) == 1)
      start = open;
  }
  for (const std::string_view sign : kPlusMinus) start = std::min(start, cell.find(sign, 1));
  return start;
}

Readings ReadingsOf(std::string_view cell, const Multiples& multiples) {
  if (cell.size() > kLongestNumber) return {};
  if (cell.find_first_of(kDigits) == kNone) return {PlainNumber(cell), PlainNumber(cell)};
  // The usual cell of a table with decimal commas, for speed.
  if (const std::size_t comma = cell.find(',');
      comma != kNone && cell.find('.') == kNone &&
      std::min(cell.find_first_not_of(kDigits, comma + 1), cell.size()) != comma + 4) {
    std::string pointed(cell);
    pointed[comma] = '.';
    if (const std::optional<double> number = PlainNumber(pointed)) return {std::nullopt, number};
  }
  std::string text = WithAsciiSigns(cell);
  DropTypesetting(text);
  JoinPowerOfTen(text);
  const bool may_share_power = MaySharePower(text);
  DropRemark(text);
  ShortenPowerOfTen(text);
  return {Read(text, '.', multiples), Read(text, ',', multiples), may_share_power};
}

// An order has decimals, an uncertainty has no sign, and a change has the decimals of its value.
bool HasBracketedPower(std::string_view mantissa, std::string_view rest) {
  if (!rest.starts_with("(-") && !rest.starts_with("(+")) return false;
  const std::size_t close = rest.find_first_not_of(kDigits, 2);
  return close > 2 && close < 6 && rest[close] == ')' && mantissa.find('.') <= 1 &&
         mantissa.find_first_not_of("0123456789.") == kNone;
}

std::optional<double> SecondsIn(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 19> kUnits = {{{"ns", 1e-9},
                                                                           {"nsec", 1e-9},
                                                                           {"nanosecond", 1e-9},
                                                                           {"us", 1e-6},
                                                                           {"\u00b5s", 1e-6},
                                                                           {"\u03bcs", 1e-6},
                                                                           {"usec", 1e-6},
                                                                           {"microsecond", 1e-6},
                                                                           {"ms", 1e-3},
                                                                           {"msec", 1e-3},
                                                                           {"millisec", 1e-3},
                                                                           {"millisecond", 1e-3},
                                                                           {"s", 1},
                                                                           {"sec", 1},
                                                                           {"second", 1},
                                                                           {"min", 60},
                                                                           {"minute", 60},
                                                                           {"hr", 3600},
                                                                           {"hour", 3600}}};
  unit = unit.substr(0, unit.find('/'));  // As in ms/step.
  const std::string_view singular = unit.substr(0, unit.size() - (unit.ends_with('s') ? 1 : 0));
  for (const auto& [name, seconds] : kUnits) {
    if (name == unit || name == singular) return seconds;
  }
  return std::nullopt;
}

bool IsNumber(std::string_view cell) {
  if (PlainNumber(cell)) return true;
  const Readings readings = ReadingsOf(cell);
  return readings.with_point || readings.with_comma;
}

bool IsMissing(std::string_view cell) {
  constexpr std::array<std::string_view, 16> kMarks = {
      "",    "-",    "--",   "---",  "\u2013", "\u2014", "NA",      "N/A",
      "n/a", "#N/A", "<NA>", "null", "NULL",   "None",   "missing", "\\N"};
  return std::ranges::find(kMarks, cell) != kMarks.end();
}

Multiples FindMultiples(const std::vector<std::string>& cells) {
  const auto has = [&](std::string_view ending) {
    return std::ranges::any_of(cells,
                               [&](const std::string& cell) { return cell.ends_with(ending); });
  };
  // Alone, 5m may as well be minutes or thousandths.
  Multiples multiples{.small_m = has("k") || has("b")};
  // Beside 1K, 512B is bytes, and beside 350M, 1.3B is billions: the sizes stay closer together.
  Multiples of_bytes = multiples;
  of_bytes.b_is_bytes = true;
  if (has("KB") || has("kB") || has("MB") || has("iB") ||
      Spread(LogsOf(cells, of_bytes)) + 1 < Spread(LogsOf(cells, multiples)))
    multiples = of_bytes;
  // As in 512, 1K, 2K, where only 1024 makes them all powers of two.
  Multiples binary = multiples;
  binary.kilo = 1024;
  const std::vector<double> logs = LogsOf(cells, binary);
  const bool doubles = std::ranges::all_of(logs, [](double log) { return log == std::round(log); });
  return doubles && (multiples.b_is_bytes || (!has("B") && !has("b"))) ? binary : multiples;
}

}  // namespace ratecheck::rates
