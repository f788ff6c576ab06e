#include "ratecheck/input/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <stdexcept>
#include <utility>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

PCRE2_SPTR AsCodeUnits(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

Pattern::Pattern(std::string_view expression) {
  const std::string whole = "(*LF)" + std::string(expression);
  int error = 0;
  PCRE2_SIZE place = 0;
  code_ = {
      pcre2_compile(AsCodeUnits(whole), whole.size(), PCRE2_MULTILINE, &error, &place, nullptr),
      pcre2_code_free};
  if (!code_) throw std::logic_error("bad pattern " + whole);
}

Pattern::Groups Pattern::FindFrom(std::string_view text, std::size_t start) const {
  constexpr std::uint32_t kMostGroups = 10;
  thread_local const std::shared_ptr<pcre2_match_data> match(
      pcre2_match_data_create(kMostGroups, nullptr), pcre2_match_data_free);
  const int found =
      pcre2_match(code_.get(), AsCodeUnits(text), text.size(), start, 0, match.get(), nullptr);
  if (found == PCRE2_ERROR_NOMATCH) return {};
  if (found <= 0)
    Reject("", "the text near '{:.40}' is too long to make sense of; save it as CSV",
           text.substr(start));
  std::uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
  Groups groups(count + 1, "");
  for (std::size_t k = 0; std::cmp_less(k, found); ++k) {
    if (ends[2 * k] != PCRE2_UNSET)
      groups[k] = text.substr(ends[2 * k], ends[2 * k + 1] - ends[2 * k]);
  }
  return groups;
}

void Pattern::ReplaceIn(std::string& text, const char* format) const {
  ReplaceIn(text, [format](const Groups& groups) {
    std::string filled;
    for (const char* c = format; *c != '\0'; ++c)
      filled += *c == '$' ? groups.at(*++c - '0') : std::string_view(c, 1);
    return filled;
  });
}

void Pattern::ReplaceIn(std::string& text,
                        const std::function<std::string(const Groups&)>& edit) const {
  std::string edited;
  std::size_t done = 0;
  for (Groups found; done < text.size() && !(found = FindFrom(text, done)).empty();) {
    const auto start = static_cast<std::size_t>(found[0].data() - text.data());
    if (found[0].empty()) throw std::logic_error("a pattern to replace has matched nothing");
    edited.append(text, done, start - done).append(edit(found));
    done = start + found[0].size();
  }
  if (done > 0) text = std::move(edited.append(text, done));
}

}  // namespace ratecheck::rates
