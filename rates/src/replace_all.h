#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ratecheck::rates {

// `from` is not empty. What is put in is not searched again.
inline void ReplaceAll(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

}  // namespace ratecheck::rates
