#include "sources/program_output.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "input.h"
#include "tables/json_sheets.h"
#include "tables/numbers.h"

namespace ratecheck::rates {
namespace {

constexpr auto kNone = std::string_view::npos;

// A comma is never a decimal mark here, since it may as well part two numbers.
std::optional<double> NumberIn(std::string_view text) {
  return text.find_first_of(", ") == kNone ? ReadingsOf(text).with_point : std::nullopt;
}

std::optional<double> InJson(std::string_view text, const std::string& name) {
  if (!text.starts_with('{')) return std::nullopt;
  const auto json = nlohmann::json::parse(QuoteNonFinite(std::string(text)), nullptr, false);
  const auto member = json.find(name);
  if (member == json.end()) return std::nullopt;
  if (member->is_string()) return NumberIn(member->get<std::string>());
  return member->is_number() ? std::optional(member->get<double>()) : std::nullopt;
}

// The text after "name =", if the line has that.
std::optional<std::string_view> Assigned(std::string_view line, const std::string& name) {
  for (std::size_t at = line.rfind(name); at != kNone;
       at = at == 0 ? kNone : line.rfind(name, at - 1)) {
    if (at > 0 && std::string_view(" \t,;{('\"").find(line[at - 1]) == kNone) continue;
    std::string_view rest = line.substr(at + name.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t'\""), rest.size()));
    if (!rest.starts_with('=') && !rest.starts_with(':')) continue;
    rest = Trim(rest.substr(1));
    const std::size_t end = rest.find_first_of(" \t,;})");
    const bool decimal_comma = end != kNone && end + 1 < rest.size() && rest[end] == ',' &&
                               std::isdigit(static_cast<unsigned char>(rest[end + 1])) != 0;
    return decimal_comma ? rest : rest.substr(0, end);
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> FindQuantity(std::string_view output, const std::string& name, bool alone) {
  output.remove_prefix(std::min(output.find_first_not_of(" \t\r\n"), output.size()));
  if (const auto number = InJson(output, name)) return number;
  std::string_view last_line;
  while (!output.empty()) {
    const std::size_t start = output.find_last_of("\r\n") + 1;
    const std::string_view line = Trim(output.substr(start));
    output = output.substr(0, start == 0 ? 0 : start - 1);
    if (last_line.empty()) last_line = line;
    if (alone && NumberIn(last_line)) return NumberIn(last_line);
    if (const auto number = InJson(line, name)) return number;
    // An earlier value must not stand in for a last one that cannot be read.
    if (const auto text = Assigned(line, name)) return NumberIn(*text);
  }
  return std::nullopt;
}

}  // namespace ratecheck::rates
