// Flattens JSON into tables as it is parsed, since a tree of a million records would not fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tables/table.h"

namespace ratecheck::rates {

// On the path to a value, the first array index is its row. The keys before that name its sheet,
// and those after it its column. With none after it the last key before is the column, so lists of
// records and records of lists come out alike. Keys made of digits count as indices.
struct Sheet {
  struct Cell {
    std::uint32_t row;
    std::uint32_t length;
    std::size_t offset;
  };
  struct Column {
    std::string name;
    std::deque<Cell> cells = {};
  };

  std::deque<Column> columns;
  std::unordered_map<std::string, std::size_t> column_by_name;
  std::unordered_map<std::string, std::uint32_t> row_by_key;
  std::string text;
  std::size_t rows = 0;
  std::size_t cells = 0;

  [[nodiscard]] std::string_view Text(const Cell& cell) const {
    return std::string_view(text).substr(cell.offset, cell.length);
  }
};

struct JsonSheets {
  std::map<std::string, Sheet> by_path;
  bool has_lines = false;  // JSON Lines, where a row's number is its line less one.
  Notes notes;
};

JsonSheets FlattenJson(std::string text, const std::string& name);

// Quotes the NaN and Infinity that Python writes and JSON lacks.
std::string QuoteNonFinite(std::string text);

}  // namespace ratecheck::rates
