#include "ratecheck/verify/lists.h"

#include <fmt/ranges.h>

std::string ratecheck::Join(const std::vector<std::string>& words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}
