#include "ratecheck/tables/log_line.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "ratecheck/tables/numbers.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsSign(char c) { return c == '=' || c == ':'; }
bool IsQuote(char c) { return c == '"' || c == '\''; }
bool IsOpening(char c) { return c == '(' || c == '[' || c == '{'; }
// The end of the line counts as one.
bool IsPunctuation(char c) {
  return IsOpening(c) || c == ')' || c == ']' || c == '}' || c == ',' || c == ';' || c == '|' ||
         c == '\0';
}

bool StartsAsNumber(std::string_view word) {
  const std::size_t first = word.starts_with("\u2212") ? 3 : word.find_first_not_of("+-.");
  if (first >= word.size()) return false;
  return IsDigit(word[first]) || PlainNumber(word.substr(first));
}

constexpr std::array<std::string_view, 11> kNoise = {
    "\"", "/", "INFO", "DEBUG", "WARN", "WARNING", "TRACE", "NOTICE", "-", "--", "->"};

bool IsFactor(std::string_view word) {
  if (word.size() == 1) return std::string_view("%hkKMGBs").find(word[0]) != kNone;
  if (word.ends_with('B')) return R"(\A[kKMG]?i?B\z)"_re.IsIn(word);
  return SecondsIn(word) || word == "million" || word == "billion";
}

class Scanner {
 public:
  Scanner(std::string_view text, LogLine& line) : text_(text), line_(line) {}

  void Run() {
    while ((at_ = SkipBlanks(at_)) < text_.size()) {
      const char c = text_[at_];
      if (IsSign(c)) {
        sign_ = c;
        ++at_;
      } else if (const std::size_t end = EndOfNorm(); end > 0) {
        if (sign_ != '\0') EndName();
        ExtendName(end);
      } else if (IsPunctuation(c)) {
        TakePunctuation();
      } else if (const std::size_t close = IsQuote(c) ? text_.find(c, at_ + 1) : kNone;
                 close != kNone) {
        TakeQuoted(close);
      } else {
        TakeWord();
      }
    }
    EndName();
  }

 private:
  [[nodiscard]] char At(std::size_t place) const {
    return place < text_.size() ? text_[place] : '\0';
  }

  [[nodiscard]] std::size_t SkipBlanks(std::size_t place) const {
    while (IsBlank(At(place))) ++place;
    return place;
  }

  // 1,000 and 12:30 are one word each.
  [[nodiscard]] std::string_view WordAt(std::size_t begin) const {
    std::size_t end = begin;
    for (char c = At(end);; c = At(++end)) {
      if (!IsBlank(c) && !IsSign(c) && !IsPunctuation(c) && (c != '"' || end == begin)) continue;
      const bool within_number = (c == ',' || c == ':') && end > begin && IsDigit(At(end - 1)) &&
                                 IsDigit(At(end + 1)) && StartsAsNumber(text_.substr(begin, 4));
      if (!within_number) break;
    }
    return text_.substr(std::min(begin, text_.size()), end - begin);
  }

  // Of a name such as |proj g| or ||r||/||b|| that begins here, or 0. Other bars part the line.
  [[nodiscard]] std::size_t EndOfNorm() const {
    if (At(at_) != '|' || IsBlank(At(at_ + 1)) || (at_ > 0 && !IsBlank(At(at_ - 1)))) return 0;
    const auto norm = R"(\A\|+[^\s\d|=:][^|=:]*(?<!\s)\|[^\s=:]*)"_re.Find(text_.substr(at_));
    return norm.empty() ? 0 : at_ + norm[0].size();
  }

  [[nodiscard]] bool HasSign() const { return sign_ != '\0' && !name_.empty(); }

  void EndName() {
    if (HasSign()) line_.headings.push_back(name_);
    if (!name_.empty() && !HasSign() && !line_.pairs.empty() && name_.find(' ') == kNone &&
        line_.pairs.back().value.data() + line_.pairs.back().value.size() + 1 == name_.data())
      line_.pairs.back().unit = name_;
    if (!name_.empty()) line_.label.append(line_.label.empty() ? "" : " ").append(name_);
    name_ = {};
    sign_ = '\0';
  }

  void ExtendName(std::size_t end) {
    name_ = {name_.empty() ? text_.data() + at_ : name_.data(), text_.data() + end};
    at_ = end;
  }

  void AddValue(std::string_view value, std::size_t end) {
    if (!name_.empty()) {
      line_.pairs.push_back({std::exchange(name_, {}), value, sign_ != '\0'});
    } else if (IsNumber(value) && value.find(':') == kNone) {  // No time stamp.
      line_.numbers.push_back(value);
    }
    sign_ = '\0';
    at_ = end;
  }

  void TakePunctuation() {
    const std::size_t inside = SkipBlanks(at_ + 1);
    if (!IsOpening(text_[at_]) || name_.empty()) {
      EndName();
      ++at_;
      return;
    }
    const std::size_t close = std::min(text_.find_first_of("()[]{}", inside), text_.size());
    if (StartsAsNumber(WordAt(inside))) {
      // As in "Epoch [3/10]", or a whole list.
      AddValue(text_.substr(inside, close - inside), close);
    } else if (sign_ == '\0' && IsSign(At(SkipBlanks(close + 1)))) {
      ExtendName(close + 1);  // As in "time (ms): 5".
    } else {
      EndName();
      ++at_;
    }
  }

  void TakeQuoted(std::size_t close) {
    const std::string_view quoted = text_.substr(at_ + 1, close - at_ - 1);
    const bool is_name = IsSign(At(SkipBlanks(close + 1)));
    if (HasSign() && !is_name) {
      AddValue(quoted, close + 1);
      return;
    }
    EndName();
    // Any other quotes, such as those of R's print, are looked into.
    if (is_name) name_ = quoted;
    at_ = is_name ? close + 1 : at_ + 1;
  }

  void TakeWord() {
    const std::string_view word = WordAt(at_);
    const std::size_t end = at_ + word.size();
    if (StartsAsNumber(word)) {
      const std::size_t whole = EndOfValue(end);
      const std::string_view value = text_.substr(at_, whole - at_);
      AddValue(value.substr(0, value.find_last_not_of('.') + 1), whole);
    } else if ((HasSign() || word == "tensor") && At(end) == '(' &&
               StartsAsNumber(WordAt(end + 1))) {
      at_ = end + 1;  // As in tensor(0.5).
    } else if (HasSign() && IsTextValue(end)) {
      AddValue(word, end);
    } else if (Contains(kNoise, word)) {
      EndName();
      at_ = end;
    } else {
      const bool after_gap =
          at_ > 1 && (At(at_ - 1) == '\t' || (At(at_ - 1) == ' ' && IsBlank(At(at_ - 2))));
      if (sign_ != '\0' || after_gap) EndName();
      ExtendName(end);
    }
  }

  // A word after a colon may as well begin the next name, as in "Results: train loss 0.5".
  [[nodiscard]] bool IsTextValue(std::size_t end) const {
    const std::size_t next = SkipBlanks(end);
    if (IsSign(At(next))) return false;
    if (sign_ == '=' || (IsPunctuation(At(next)) && !IsOpening(At(next)))) return true;
    return (next > end + 1 || At(end) == '\t') && !StartsAsNumber(WordAt(next));
  }

  [[nodiscard]] std::size_t EndOfValue(std::size_t end) const {
    if (text_.substr(at_, end + 2 - at_).find_first_of("hm") != kNone) {  // As in 1 min 20 s.
      const auto parts =
          R"(\A[\d.]+ ?[hm][a-z]*(?: ?[\d.]+ ?(?:m|min|minutes?|s|sec|seconds?)(?![a-z])){1,2})"_re
              .Find(text_.substr(at_));
      if (!parts.empty() && IsNumber(parts[0])) return at_ + parts[0].size();
    }
    while (At(end) == ' ') {
      const std::string_view word = WordAt(end + 1);
      const std::size_t after = end + 1 + word.size();
      const std::size_t next = SkipBlanks(after);
      if (word.size() == 3 && std::ranges::all_of(word, IsDigit)) {
        end = after;
        continue;
      }
      const bool is_operator = word == "*" || word == "\u00d7" || word == "/";
      if (!is_operator && word != "x" && !IsFactor(word.substr(0, word.find('.')))) break;
      const std::string_view further = WordAt(next);
      if (StartsAsNumber(further) && (is_operator || further.starts_with("10^")))
        return next + further.size();
      // As in "n 10 h 0.1", where h is no unit.
      const bool may_be_name = word.size() == 1 || word == "min";
      return is_operator || IsSign(At(next)) || (may_be_name && StartsAsNumber(further)) ? end
                                                                                         : after;
    }
    return end;
  }

  std::string_view text_;
  LogLine& line_;
  std::size_t at_ = 0;
  std::string_view name_;  // The words since the last value or punctuation.
  char sign_ = '\0';       // The = or : after them.
};

}  // namespace

void LogLine::Read(std::string_view text) {
  pairs.clear();
  numbers.clear();
  headings.clear();
  label.clear();
  Scanner(text, *this).Run();
}

}  // namespace ratecheck::rates
