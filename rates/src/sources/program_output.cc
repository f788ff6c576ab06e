#include "sources/program_output.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "input.h"
#include "tables/json_sheets.h"
#include "tables/numbers.h"

namespace ratecheck::rates {
namespace {

constexpr auto kNone = std::string_view::npos;

// A comma is never a decimal mark here, since it may as well part two numbers. A time has no unit.
std::optional<double> NumberIn(std::string_view text) {
  const bool is_time = SecondsIn(text.substr(text.find_last_of("0123456789") + 1)).has_value();
  return text.find_first_of(", ") == kNone && !is_time ? ReadingsOf(text).with_point : std::nullopt;
}

std::optional<double> InJson(std::string_view text, const std::string& name) {
  if (!text.starts_with('{')) return std::nullopt;
  const auto json = nlohmann::json::parse(QuoteNonFinite(std::string(text)), nullptr, false);
  const auto member = json.find(name);
  if (member == json.end()) return std::nullopt;
  if (member->is_string()) return NumberIn(member->get<std::string>());
  return member->is_number() ? std::optional(member->get<double>()) : std::nullopt;
}

// The number at the start of `text`, perhaps as tensor(0.5). Nothing if a unit or a factor follows,
// since that may change from run to run.
std::optional<double> LeadingNumber(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open != kNone && open < text.find_first_of(" ,") &&
      std::isalpha(static_cast<unsigned char>(text[0])) != 0)
    text.remove_prefix(open + 1);
  const std::size_t end = std::min(text.find_first_of(" \t,;})"), text.size());
  const std::string_view rest = Trim(text.substr(end));
  const bool decimal_comma =
      text.substr(end).starts_with(',') && rest.find_first_of("0123456789") == 1;
  const bool ends =
      rest.empty() || rest.find_first_of(",;|})([+") == 0 || rest.find_first_of("=:") != kNone;
  return ends && !decimal_comma ? NumberIn(text.substr(0, end)) : std::nullopt;
}

// Keeps the last text after "name =" under the word before the name, which is "val" in "val loss:
// 1".
void FindAssignments(std::string_view line, const std::string& name,
                     std::map<std::string, std::string_view>& by_word) {
  for (std::size_t at = line.rfind(name); at != kNone;
       at = at == 0 ? kNone : line.rfind(name, at - 1)) {
    if (at > 0 && std::string_view(" \t,;{('\"").find(line[at - 1]) == kNone) continue;
    std::string_view rest = line.substr(at + name.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t'\""), rest.size()));
    if (!rest.starts_with('=') && !rest.starts_with(':')) continue;
    std::string_view word = Trim(line.substr(0, at));
    word.remove_prefix(word.find_last_of(" \t") + 1);
    const bool is_word = !NumberIn(word) && std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) != 0;
    });
    by_word.emplace(is_word ? word : "", Trim(rest.substr(1)));
  }
}

}  // namespace

std::optional<double> FindQuantity(std::string_view output, const std::string& name, bool alone) {
  output.remove_prefix(std::min(output.find_first_not_of(" \t\r\n"), output.size()));
  if (const auto number = InJson(output, name)) return number;
  std::string_view last_line;
  std::map<std::string, std::string_view> by_word;
  while (!output.empty() && !by_word.contains("")) {
    const std::size_t start = output.find_last_of("\r\n") + 1;
    const std::string_view line = Trim(output.substr(start));
    output = output.substr(0, start == 0 ? 0 : start - 1);
    if (last_line.empty()) last_line = line;
    if (alone && NumberIn(last_line)) return NumberIn(last_line);
    if (const auto number = InJson(line, name)) return number;
    FindAssignments(line, name, by_word);
  }
  // The bare name wins. An earlier value never stands in for a last one that cannot be read.
  if (!by_word.contains("") && by_word.size() != 1) return std::nullopt;
  return LeadingNumber(by_word.begin()->second);
}

}  // namespace ratecheck::rates
