#include "ratecheck/input/errors.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include "ratecheck/input/text.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

// Edits (a swap of neighbours is one) that turn `a` into `b`, ignoring letter case.
std::size_t EditDistance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(
          {above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// People often leave out the paper's part of an id, or the last word of a name.
std::size_t DistanceToName(std::string_view typed, std::string_view name) {
  constexpr std::size_t kLongestCompared = 200;
  typed = typed.substr(0, kLongestCompared);
  name = name.substr(0, kLongestCompared);
  if (name.starts_with(std::string(typed) + '_')) return 1;
  const std::string_view own_part = name.substr(name.find('/') + 1);
  return std::min(EditDistance(typed, name), EditDistance(typed, own_part));
}

const std::string& Nearest(std::string_view name, const std::vector<std::string>& known) {
  return *std::ranges::min_element(
      known, {}, [&](const std::string& candidate) { return DistanceToName(name, candidate); });
}

// Empty if a claim file has no such key.
std::string KeyInClaimFile(const std::string& key) {
  constexpr std::array kOfTables = {"where",   "from",    "to",      "seed_column",
                                    "repeats", "decimal", "encoding"};
  if (Contains(kOfTables, key)) return "parameters." + key;
  if (key == "allow_diverged") return "ceilings.diverged";
  if (key == "x") return "sweep";
  return key == "group" ? "" : key;
}

}  // namespace

InputError::InputError(std::string_view where, std::string_view problem,
                       std::vector<Option> options)
    : InputError(std::make_shared<const Advice>(
          Advice{.text = fmt::format("{}{}{}", where, where.empty() ? "" : ": ", problem),
                 .options = std::move(options)})) {}

InputError::InputError(std::shared_ptr<const Advice> advice)
    : std::runtime_error(Spelled(advice->text, advice->options, Door::kFlags)),
      advice_(std::move(advice)) {}

std::optional<std::string> Misspelt(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return std::nullopt;
  const std::string& nearest = Nearest(name, known);
  const bool is_close = 2 * DistanceToName(name, nearest) <= std::max(name.size(), nearest.size());
  return is_close && nearest != "non-" + std::string(name) ? std::optional(nearest) : std::nullopt;
}

std::string Unknown(std::string_view kind, std::string_view name,
                    const std::vector<std::string>& known, std::size_t longest_list) {
  std::string message = fmt::format("unknown {} '{}'", kind, name);
  if (known.empty()) return message;
  const std::string list = Join(known, ", ");
  const bool listed = list.size() <= longest_list;
  message += !listed || Misspelt(name, known)
                 ? fmt::format("; did you mean '{}'?", Nearest(name, known))
                 : ".";
  return listed ? fmt::format("{} Known: {}", message, list) : message;
}

std::string Spelled(const Option& option, Door door) {
  auto [key, value] = option;
  if (door == Door::kFlags) {
    std::ranges::replace(key, '_', '-');
    return "--" + key + (value.empty() ? "" : ' ' + ShellQuote(value));
  }
  if (door == Door::kClaimFile) key = KeyInClaimFile(key);
  if (door == Door::kPython && key == "from") key = "from_";
  if (key.empty() || value.empty()) return key;
  return key + (door == Door::kPython ? "=" : " = ") +
         (ParseNumber(value) ? value : fmt::format("{:?}", value));
}

std::string Spelled(const std::string& text, const std::vector<Option>& options, Door door) {
  return internal::WithOptions(text, options,
                               [&](const Option& option) { return Spelled(option, door); });
}

}  // namespace ratecheck::rates
