// Says what is wrong with what a user typed or saved.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ratecheck/verify/judgement.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {

// The same option has one name in flags, claim files and Python, and each of those doors writes it
// in its own way.
enum class Door { kFlags, kClaimFile, kPython };

using Option = Advice::Option;

// As --seed-column run, parameters.seed_column = "run" or seed_column='run'.
std::string Spelled(const Option& option, Door door);
// With the options in brackets at its end.
std::string Spelled(const std::string& text, const std::vector<Option>& options, Door door);

// Something that the user can mend. The program exits with code 2.
class InputError : public std::runtime_error {
 public:
  // `where` is a file and line, or an argument. It may be empty. Each of the options would do what
  // the end of `problem` says.
  InputError(std::string_view where, std::string_view problem, std::vector<Option> options = {});
  explicit InputError(std::string_view problem) : InputError("", problem) {}

  // what() has the options as flags.
  [[nodiscard]] std::string In(Door door) const {
    return Spelled(advice_->text, advice_->options, door);
  }

 private:
  explicit InputError(std::shared_ptr<const Advice> advice);

  std::shared_ptr<const Advice> advice_;  // Copying an exception must not throw.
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

template <typename... Arguments>
[[noreturn]] void Reject(std::string_view where, fmt::format_string<Arguments...> problem,
                         Arguments&&... arguments) {
  throw InputError(where, fmt::format(problem, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
[[noreturn]] void RejectData(std::string_view where, fmt::format_string<Arguments...> problem,
                             Arguments&&... arguments) {
  throw BadData(where, fmt::format(problem, std::forward<Arguments>(arguments)...));
}

template <typename Named>
std::vector<std::string> Names(const std::vector<Named>& items) {
  return Mapped(items, &Named::name);
}

// The known name that was likely meant, if any is close.
std::optional<std::string> Misspelt(std::string_view name, const std::vector<std::string>& known);
// As "unknown key 'alpah'; did you mean 'alpha'? Known: alpha, beta".
std::string Unknown(std::string_view kind, std::string_view name,
                    const std::vector<std::string>& known, std::size_t longest_list = 200);

// The place of `word` among `words`, as a value of an enumeration that has their order.
template <typename Choice>
Choice Choose(std::string_view kind, std::string_view word, const std::vector<std::string>& words,
              std::string_view where) {
  if (!Contains(words, word)) throw InputError(where, Unknown(kind, word, words));
  return static_cast<Choice>(IndexOf(words, word));
}

}  // namespace ratecheck::rates
