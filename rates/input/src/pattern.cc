#include "ratecheck/input/pattern.h"

#include <boost/xpressive/xpressive_dynamic.hpp>

namespace ratecheck::rates {
namespace {

namespace xp = boost::xpressive;

Pattern::Groups GroupsOf(const xp::cmatch& match) {
  Pattern::Groups groups;
  for (const xp::csub_match& group : match)
    groups.push_back(group.matched ? std::string_view(group.first, group.second) : "");
  return groups;
}

}  // namespace

struct Pattern::Compiled {
  xp::cregex regex;
  // A search would try every start, though only the first can match.
  xp::regex_constants::match_flag_type flags;
};

Pattern::Pattern(std::string_view expression)
    : compiled_(std::make_shared<Compiled>(
          Compiled{xp::cregex::compile(expression.data(), expression.size(),
                                       xp::regex_constants::not_dot_newline),
                   expression.starts_with("\\A") ? xp::regex_constants::match_continuous
                                                 : xp::regex_constants::match_default})) {}

Pattern::Groups Pattern::Find(std::string_view text) const {
  thread_local xp::cmatch match;  // Its room is used again.
  const bool found =
      xp::regex_search(text.begin(), text.end(), match, compiled_->regex, compiled_->flags);
  return found ? GroupsOf(match) : Groups();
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
  if (!IsIn(text)) return;
  std::string edited;
  const std::string_view old = text;
  xp::regex_replace(std::back_inserter(edited), old.begin(), old.end(), compiled_->regex,
                    [&](const xp::cmatch& match) { return edit(GroupsOf(match)); });
  text = std::move(edited);
}

}  // namespace ratecheck::rates
