// The files that data sets come in. Everything here throws BadData, naming the file and the cause.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ratecheck/input/files.h"

namespace ratecheck::rates {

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
NumberTable ParseNumberTable(std::string content, const std::string& name,
                             const std::string& encoding = kUtf8);

}  // namespace ratecheck::rates
