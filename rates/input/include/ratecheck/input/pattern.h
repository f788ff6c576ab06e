// PCRE2's regular expressions, over bytes. ^ and $ match at the ends of each line, and \A and \z at
// those of the text.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace ratecheck::rates {

class Pattern {
 public:
  // The match, and then its groups. Empty if there is no match.
  using Groups = std::vector<std::string_view>;

  explicit Pattern(std::string_view expression);
  [[nodiscard]] Groups Find(std::string_view text) const { return FindFrom(text, 0); }
  [[nodiscard]] bool IsIn(std::string_view text) const { return !Find(text).empty(); }
  // In `format`, $1 is the first group.
  void ReplaceIn(std::string& text, const char* format) const;
  void ReplaceIn(std::string& text, const std::function<std::string(const Groups&)>& edit) const;

 private:
  [[nodiscard]] Groups FindFrom(std::string_view text, std::size_t start) const;

  std::shared_ptr<pcre2_real_code_8> code_;
};

template <std::size_t kSize>
struct PatternText {
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays): as the language asks.
  constexpr PatternText(const char (&text)[kSize]) { std::ranges::copy(text, characters.begin()); }
  std::array<char, kSize> characters{};
};

// "a+"_re is compiled once, at its first use.
template <PatternText kText>
const Pattern& operator""_re() {
  static const Pattern pattern(kText.characters.data());
  return pattern;
}

}  // namespace ratecheck::rates
