#include "ratecheck/tables/terminal_text.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

using namespace std::string_view_literals;

// The characters U+2500 to U+257F.
bool StartsWithBoxLine(std::string_view text) {
  return text.size() >= 3 && (text.starts_with("\xe2\x94") || text.starts_with("\xe2\x95"));
}

}  // namespace

void RemoveEscapes(std::string& text) {
  std::size_t kept = text.find('\x1b');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    // ECMA-48's control sequence: ESC [, parameters, and a letter.
    const std::size_t last = text[at] == '\x1b' && text[at + 1] == '['
                                 ? text.find_first_not_of("0123456789;?", at + 2)
                                 : std::string::npos;
    if (last != std::string::npos && text[last] >= '@') {
      at = last;
    } else {
      text[kept++] = text[at];
    }
  }
  text.resize(kept);
}

void KeepLastDrawings(std::string& text) {
  const auto begins_drawing = [&](std::size_t at) {
    return (text[at] == '\r' && text[at + 1] != '\n') || text[at] == '\b';
  };
  std::size_t redrawn = 0;
  for (std::size_t at = text.find('\n'); at != std::string::npos && redrawn < 2;
       at = text.find('\n', at + 1))
    redrawn += begins_drawing(at + 1) ? 1 : 0;
  if (redrawn < 2) return;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find('\n', at), text.size() - 1) + 1;
    std::string_view line = std::string_view(text).substr(at, end - at);
    if (begins_drawing(at))
      line.remove_prefix(line.find_last_of("\r\b", line.find_last_not_of(" \r\b\n")) + 1);
    std::memmove(&text[kept], line.data(), line.size());
    kept += line.size();
    at = end;
  }
  text.resize(kept);
}

void FlattenFrames(std::string& text) {
  constexpr std::array kUpright = {"\u2502"sv, "\u2503"sv, "\u2506"sv, "\u2551"sv};
  if (text.find("\xe2\x94") == std::string::npos && text.find("\xe2\x95") == std::string::npos)
    return;
  std::size_t kept = 0;
  bool line_starts = true;
  bool framed = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    if (line_starts) framed = StartsWithBoxLine(rest);
    line_starts = rest[0] == '\n' || (line_starts && rest[0] == ' ');
    if (framed && StartsWithBoxLine(rest)) {
      text[kept++] = Contains(kUpright, rest.substr(0, 3)) ? '|' : '-';
      at += 3;
    } else {
      text[kept++] = text[at++];
    }
  }
  text.resize(kept);
}

}  // namespace ratecheck::rates
