// Users' data files. Everything here throws BadData, naming the file and the cause.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input.h"

namespace ratecheck::rates {

// After unpacking. Four times that is held as numbers, which stays well under 2 GiB.
inline constexpr std::size_t kLargestDataFile = 256 << 20;

template <typename... Arguments>
[[noreturn]] void RejectData(std::string_view where, fmt::format_string<Arguments...> problem,
                             Arguments&&... arguments) {
  throw BadData(
      fmt::format("{}: {}", where, fmt::format(problem, std::forward<Arguments>(arguments)...)));
}

// The content, unpacked if the file is gzipped. "-" is standard input.
std::string ReadDataFile(const std::string& path, std::size_t most_bytes = kLargestDataFile);
inline std::string DataFileName(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

// An IDX file of unsigned bytes. It refers to the content that it was read from.
struct IdxArray {
  std::vector<std::size_t> shape;
  std::string_view values;
};
bool LooksLikeIdx(std::string_view content);
IdxArray ParseIdx(std::string_view content, const std::string& name);

struct NumberTable {
  std::vector<std::string> names;  // Empty without a header.
  std::size_t columns = 0;
  std::vector<double> values;  // Row after row.
};
// A table in which every cell is a number. A first column without a name numbers the rows, and is
// left out.
NumberTable ParseNumberTable(std::string content, const std::string& name);

}  // namespace ratecheck::rates
