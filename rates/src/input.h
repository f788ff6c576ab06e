// Reads what users type or save, and says what is wrong with it.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ratecheck::rates {

// Something that the user can mend. The program exits with code 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A data file that is damaged, or unfit for what is asked of it.
class BadData : public InputError {
 public:
  using InputError::InputError;
};

// A data set that is not installed. A claim that needs it is not run.
class MissingData : public InputError {
 public:
  using InputError::InputError;
};

// `where` is a file and line, or an argument. It may be empty.
template <typename... Arguments>
[[noreturn]] void Reject(std::string_view where, fmt::format_string<Arguments...> problem,
                         Arguments&&... arguments) {
  throw InputError(fmt::format("{}{}{}", where, where.empty() ? "" : ": ",
                               fmt::format(problem, std::forward<Arguments>(arguments)...)));
}

// As "unknown key 'alpah'; did you mean 'alpha'? Known: alpha, beta".
std::string Unknown(std::string_view kind, std::string_view name,
                    const std::vector<std::string>& known);

// Of spaces and tabs.
std::string_view Trim(std::string_view text);

// The whole text as a decimal number, such as 010 or 1e6, or nothing.
std::optional<double> ParseNumber(std::string_view text);

// A whole number in [least, most], in any spelling that ParseNumber takes.
std::uint64_t ParseCount(std::string_view name, std::string_view text, std::uint64_t least,
                         std::uint64_t most);

// key=value, where the value is a list split at the commas outside brackets.
struct Assignment {
  std::string key;
  std::vector<std::string> values;
  std::string text;  // As typed.

  // For a path, whose commas are its own.
  [[nodiscard]] std::string WholeValue() const { return text.substr(text.find('=') + 1); }
};
std::vector<Assignment> ParseAssignments(const std::vector<std::string>& arguments);

std::string ReadFile(const std::filesystem::path& path, std::size_t most_bytes);

// Quotes an argument for a POSIX shell, if it needs that.
std::string ShellQuote(std::string_view argument);
std::string ShellCommand(const std::vector<std::string>& arguments);

// Empty if the variable is not set.
std::string Environment(const char* name);

}  // namespace ratecheck::rates
