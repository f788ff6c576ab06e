#include "ratecheck/input/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ratecheck/input/text.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

// Empty if a claim file has no such key.
std::string KeyInClaimFile(const std::string& key) {
  constexpr std::array kOfTables = {"where",   "from",    "to",      "seed_column",
                                    "repeats", "decimal", "encoding"};
  if (std::ranges::count(kOfTables, key) > 0) return "parameters." + key;
  if (key == "allow_diverged") return "ceilings.diverged";
  if (key == "x") return "sweep";
  return key == "group" ? "" : key;
}

}  // namespace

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
