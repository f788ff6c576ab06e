#include "input.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <system_error>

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

template <typename Number>
std::optional<Number> ParseWhole(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::vector<std::string> SplitList(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : list) {
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (std::string& item : items) item = std::string(Trim(item));
  return items;
}

}  // namespace

std::string_view Trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return "";
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::string Unknown(std::string_view kind, std::string_view name,
                    const std::vector<std::string>& known) {
  constexpr std::size_t kLongestList = 200;
  std::string message = fmt::format("unknown {} '{}'", kind, name);
  if (known.empty()) return message;
  const std::string& nearest = *std::ranges::min_element(
      known, {}, [&](const std::string& candidate) { return DistanceToName(name, candidate); });
  const std::string list = fmt::to_string(fmt::join(known, ", "));
  const bool listed = list.size() <= kLongestList;
  if (!listed || 2 * DistanceToName(name, nearest) <= std::max(name.size(), nearest.size())) {
    message += fmt::format("; did you mean '{}'?", nearest);
  } else {
    message += '.';
  }
  return listed ? fmt::format("{} Known: {}", message, list) : message;
}

std::optional<double> ParseNumber(std::string_view text) {
  const std::optional<double> number = ParseWhole<double>(Trim(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::uint64_t ParseCount(std::string_view name, std::string_view text, std::uint64_t least,
                         std::uint64_t most) {
  std::optional<std::uint64_t> count = ParseWhole<std::uint64_t>(text);
  if (const std::optional<double> number = ParseNumber(text);
      !count && number && *number >= 0 && *number <= 0x1p53 && *number == std::floor(*number)) {
    count = static_cast<std::uint64_t>(*number);
  }
  if (!count || *count < least || *count > most) {
    Reject("", "{} is '{}', but must be a whole number from {} to {}", name, text, least, most);
  }
  return *count;
}

std::vector<Assignment> ParseAssignments(const std::vector<std::string>& arguments) {
  std::vector<Assignment> assignments;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    const std::string key(Trim(std::string_view(argument).substr(0, equals)));
    if (equals == std::string::npos || key.empty()) {
      Reject("", "'{}' is not of the form key=value, as in alpha=2.5", argument);
    }
    if (std::ranges::count(assignments, key, &Assignment::key) > 0) {
      Reject("", "{} is given twice; give it once", key);
    }
    assignments.push_back({key, SplitList(argument.substr(equals + 1)), argument});
    if (std::ranges::count(assignments.back().values, "") > 0) {
      Reject(argument, "a value is missing");
    }
  }
  return assignments;
}

std::string ReadFile(const std::filesystem::path& path, std::size_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::array<char, 1 << 16> piece = {};
  while (file && content.size() <= most_bytes) {
    file.read(piece.data(), piece.size());
    content.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (content.size() > most_bytes) {
    Reject(path.string(), "it is larger than the limit of {} MiB", most_bytes >> 20);
  }
  if (!file.eof())
    Reject(path.string(), "cannot read it: {}", std::generic_category().message(errno));
  return content;
}

std::string ShellQuote(std::string_view argument) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-./=,+:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!argument.empty() && std::ranges::all_of(argument, plain)) return std::string(argument);
  std::string quoted = "'";
  for (const char c : argument) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

std::string ShellCommand(const std::vector<std::string>& arguments) {
  std::vector<std::string> words(arguments.size());
  std::ranges::transform(arguments, words.begin(), ShellQuote);
  return fmt::to_string(fmt::join(words, " "));
}

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace ratecheck::rates
