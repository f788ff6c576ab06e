#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/numbers.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kLongestNumber = 400;  // The digits of the largest double, written out.
constexpr std::string_view kDigits = "0123456789";
constexpr const char* kTimesTenToThe = "\x01";

// 10⁻³ becomes 10^-3.
std::string Lowered(const Pattern::Groups& found) {
  std::string text(found[0]);
  const char* plain = "-0123456789";
  for (const char* sign : {"⁻", "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"})
    boost::replace_all(text, sign, std::string(1, *plain++));
  return '^' + text;
}

// Many spellings of a number become one. Each group of rules is tried only where it may apply.
std::string Plain(std::string_view cell) {
  std::string text(cell);
  if (std::ranges::any_of(text, [](unsigned char c) { return c > 0x7f; })) {
    "\u2212|\u2013"_re.ReplaceIn(text, "-");
    "\u00a0|\u202f|\u2009|\u2019"_re.ReplaceIn(text, " ");
    "(?:⁻|⁰|¹|²|³|⁴|⁵|⁶|⁷|⁸|⁹)+"_re.ReplaceIn(text, Lowered);
  }
  if (text.find('{') != kNone)
    R"(\\(?:num|mathbf|textbf|underline)\{|_\{|[{}])"_re.ReplaceIn(text, "");
  if (text.find('^') != kNone) {  // Mathematica's 5*^-3, and 5 x 10^-3.
    R"(\*\^)"_re.ReplaceIn(text, "e");
    R"( *(?:\\times|\\cdot|×|·|x|\*) *10 *\^ *)"_re.ReplaceIn(text, kTimesTenToThe);
  }
  if (text.find('(') != kNone) {  // np.int64(5); 5.0(-3); 5.0(4)e-3 and (5.0 ± 0.4)e-3.
    R"(^[\w.]*(?:int|float|tensor|array|Decimal)\w*\((.*)\)$)"_re.ReplaceIn(text, "$1");
    R"(^(\d?\.\d*) ?\(([-+]\d{1,3})\)$)"_re.ReplaceIn(text, "$1e$2");
    R"((?:\(\d+\)|^\((.*?) *(?:±|\+/?-|\\pm).*\))(?=[eE\x01]))"_re.ReplaceIn(text, "$1");
  }
  // Marks, as in 0.5* or in Ipopt's 4r and 1.0e+00h, and a spreadsheet's ' for a number as text.
  if (text.find_first_of("*rRfFhHnNw", text.size() - 1) != kNone)
    R"((?:(\d)[*r]+|(e[-+]\d+)[*rRfFhHnNw]+)$)"_re.ReplaceIn(text, "$1$2");
  return std::string(Trim(text.erase(0, text.find_first_not_of(" '"))));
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

std::optional<double> MultipleOf(std::string_view suffix, const Spelling& spelling) {
  if (suffix == "B" || suffix == "b") return spelling.b_is_bytes ? 1 : 1e9;
  if (suffix == "m")
    return spelling.small_m ? std::optional(std::pow(spelling.kilo, 2)) : std::nullopt;
  if (suffix.ends_with('B')) suffix.remove_suffix(1);
  const bool binary = suffix.size() == 2 && suffix[1] == 'i';
  if (suffix.size() != 1 && !binary) return std::nullopt;
  const std::size_t power = std::string_view("KMGT").find(suffix[0] == 'k' ? 'K' : suffix[0]) + 1;
  if (power == 0) return std::nullopt;
  return std::pow(binary ? 1024 : spelling.kilo, static_cast<double>(power));
}

// A unit of time after the uncertainty is the value's too, unless that has its own.
bool DropRemark(std::string& text) {
  const std::size_t start = StartOfRemark(text);
  if (start == kNone) return false;
  const std::string unit(Trim(std::string_view(text).substr(text.find_last_of(kDigits) + 1)));
  text.resize(start);
  text.erase(text.find_last_not_of(" $") + 1);
  if (SecondsIn(unit) && text.find_last_of(kDigits) + 1 == text.size()) text += unit;
  return true;
}

// 1m42.4s, 1 min 42 s or 1:42.40, in seconds.
std::optional<double> ReadDuration(std::string_view text, char decimal) {
  double seconds = 0;
  double larger = HUGE_VAL;
  int parts = 0;
  for (; !text.empty(); ++parts) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789.,"), text.size());
    const std::size_t next = std::min(text.find_first_of(kDigits, end), text.size());
    const std::string_view word = Trim(text.substr(end, next - end));
    std::optional<double> unit = word == "h" ? 3600 : SecondsIn(word);
    if (word == "m") unit = 60;
    if (word == ":" || (word.empty() && larger == 60))
      unit = std::pow(60, std::ranges::count(text, ':'));
    const std::optional<double> count = ReadTerm(std::string(text.substr(0, end)), decimal);
    if (!unit || !count || *count * *unit >= larger) return std::nullopt;
    seconds += *count * (larger = *unit);
    text.remove_prefix(next);
  }
  return parts > 1 ? std::optional(seconds) : std::nullopt;
}

std::optional<double> Read(const std::string& text, char decimal, const Spelling& spelling) {
  if (const std::optional<double> duration = ReadDuration(text, decimal)) return duration;
  if (const std::optional<Mesh> mesh = MeshOf(text))
    return spelling.aspect == 0 || spelling.aspect == mesh->aspect ? std::optional(mesh->side)
                                                                   : std::nullopt;
  if (const std::size_t digit = text.find_last_of(kDigits); digit + 1 < text.size()) {
    const std::string_view unit = Trim(std::string_view(text).substr(digit + 1));
    std::optional<double> factor = SecondsIn(unit);
    if (!factor) factor = MultipleOf(unit, spelling);
    if (factor || unit == "%") {
      const auto count = ReadTerm(text.substr(0, digit + 1), decimal);
      if (!count) return std::nullopt;
      return factor ? *count * *factor : *count / 100;
    }
  }
  const std::size_t sign = text.find_first_of("/^");
  if (sign == kNone) return ReadTerm(text, decimal);
  const auto left = ReadTerm(Plain(text.substr(0, sign)), decimal);
  const auto right = ReadTerm(Plain(text.substr(sign + 1)), decimal);
  // 0.6/0.9 is more likely two values than a fraction.
  if (!left || !right || (text[sign] == '/' && *right != std::round(*right))) return std::nullopt;
  if (text[sign] == '/' ? spelling.counts : spelling.has_sides) return left;
  return text[sign] == '/' ? *left / *right : std::pow(*left, *right);
}

}  // namespace

std::size_t StartOfRemark(std::string_view cell) {
  std::size_t open = cell.ends_with(')') ? cell.find('(') : kNone;
  if (cell.ends_with(']')) open = cell.find('[');
  // Words in brackets may change what the number means.
  std::size_t start = kNone;
  if (open != kNone && open > 0) {
    std::string_view inside = Trim(cell.substr(open + 1, cell.size() - open - 2));
    if (inside.find_first_of("<>~") == 0) inside.remove_prefix(1);
    if (IsMissing(inside) || IsNumber(inside) || StartOfRemark("0" + std::string(inside)) == 1)
      start = open;
  }
  for (const std::string_view sign : kPlusMinus) start = std::min(start, cell.find(sign, 1));
  return start;
}

Readings ReadingsOf(std::string_view cell, const Spelling& spelling) {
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
  std::string text = Plain(cell);
  // A program prints 0.5 ± 4e-3, but a paper 5.0 ± 0.4e-3 or 5 ± 1 x 10^-3, and means both.
  const bool may_share_power =
      DropRemark(text) && text.find_first_of("eEdD^\x01") == kNone &&
      R"((?:±|\+/?-|\\pm|[(\[])\D*(?:.*(?:\x01|10\^)|0[.,]\d*[1-9]\d*[eE]))"_re.IsIn(Plain(cell));
  std::ranges::replace(text, *kTimesTenToThe, 'e');
  return {Read(text, '.', spelling), Read(text, ',', spelling), may_share_power};
}

std::optional<Mesh> MeshOf(std::string_view text) {
  if (text.find_first_of("x\xc3\\") == kNone) return std::nullopt;
  const auto sides = R"(\A([1-9]\d*)(?: *(?:x|×|\\times) *([1-9]\d*)){1,2}\z)"_re.Find(text);
  if (sides.empty()) return std::nullopt;
  const double first = PlainNumber(sides[1]).value_or(0);
  return Mesh{first, first / PlainNumber(sides[2]).value_or(0)};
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

}  // namespace ratecheck::rates
