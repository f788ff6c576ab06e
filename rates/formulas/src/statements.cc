#include <algorithm>

#include "ratecheck/formulas/formula.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {

std::string JoinStatements(std::string_view text) {
  constexpr std::string_view kOperators = "+-*/^<>=&|?:,;";
  std::string joined;
  std::ptrdiff_t open_brackets = 0;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string line(Trim(WithoutControls(std::string(text.substr(0, length)))));
    text.remove_prefix(length);
    if (line.empty()) continue;
    if (!joined.empty()) {
      const bool goes_on = open_brackets > 0 ||
                           kOperators.find(joined.back()) != std::string_view::npos ||
                           kOperators.find(line.front()) != std::string_view::npos;
      joined += goes_on ? " " : "; ";
    }
    joined += line;
    open_brackets += std::ranges::count(line, '(') - std::ranges::count(line, ')');
  }
  return joined;
}

}  // namespace ratecheck::rates
