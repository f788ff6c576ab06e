#include "program.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>

#include "ratecheck/input/text.h"
#include "ratecheck/tables/json_sheets.h"
#include "ratecheck/tables/log_line.h"
#include "ratecheck/tables/numbers.h"

namespace ratecheck::rates {
namespace {

// A comma is never a decimal mark here, since it may as well part two numbers. A time has no unit.
std::optional<double> NumberIn(std::string_view text) {
  const bool is_time = SecondsIn(text.substr(text.find_last_of("0123456789") + 1)).has_value();
  return text.find_first_of(", ") == kNone && !is_time ? ReadingsOf(text).with_point : std::nullopt;
}

std::optional<double> InJson(std::string_view text, const std::string& name) {
  return NumberIn(JsonMember(text, name).value_or(""));
}

// Nothing if an unknown word follows, since that may be a unit that changes from run to run.
std::optional<double> NumberOf(const LogLine::Pair& pair, std::string_view line) {
  const std::string_view rest =
      Trim({pair.value.data() + pair.value.size(), line.data() + line.size()});
  const bool ends =
      rest.empty() || rest.find_first_of(",;|})([+.") == 0 || rest.find_first_of("=:") != kNone;
  return ends ? NumberIn(pair.value) : std::nullopt;
}

// Keeps the line's last value of `name` under the word before that, which is "val" in "val loss:
// 1".
void FindAssignments(std::string_view line, const std::string& name,
                     std::map<std::string_view, std::optional<double>>& by_word) {
  const auto keep = [&](std::string_view words, std::optional<double> value) {
    if (words != name && !words.ends_with(' ' + name)) return;
    words = Trim(words.substr(0, words.size() - name.size()));
    words.remove_prefix(words.find_last_of(' ') + 1);
    const bool is_word =
        std::ranges::all_of(words, [](unsigned char c) { return std::isalnum(c) != 0; });
    by_word.emplace(is_word ? words : "", value);
  };
  LogLine read;
  read.Read(line);
  for (const LogLine::Pair& pair : std::views::reverse(read.pairs)) {
    if (pair.assigned) keep(pair.name, NumberOf(pair, line));
  }
  for (const std::string_view heading : read.headings) keep(heading, std::nullopt);
}

}  // namespace

std::optional<double> FindQuantity(std::string_view output, const std::string& name, bool alone) {
  output.remove_prefix(std::min(output.find_first_not_of(" \t\r\n"), output.size()));
  if (const auto number = InJson(output, name)) return number;
  std::string_view last_line;
  std::map<std::string_view, std::optional<double>> by_word;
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
  return by_word.begin()->second;
}

}  // namespace ratecheck::rates
