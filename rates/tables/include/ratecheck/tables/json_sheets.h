// Flattens JSON into tables as it is parsed, since a tree of a million records would not fit.
#pragma once

#include <map>
#include <string>

#include "ratecheck/tables/sheet.h"

namespace ratecheck::rates {

// On the path to a value, the first array index is its row. The keys before that name its sheet,
// and those after it its column. With none after it the last key before is the column, so lists of
// records and records of lists come out alike. Keys made of digits count as indices.
struct JsonSheets {
  std::map<std::string, Sheet> by_path;
  bool has_lines = false;  // JSON Lines, where a row's number is its line less one.
  Notes notes;
};

JsonSheets FlattenJson(std::string text, const std::string& name);

// As text, if `text` is an object and that member of it a number or a string.
std::optional<std::string> JsonMember(std::string_view text, const std::string& name);

// Quotes the NaN and Infinity that Python writes and JSON lacks.
std::string QuoteNonFinite(std::string text);

}  // namespace ratecheck::rates
