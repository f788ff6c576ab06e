// Finds the named values in a line that a program printed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ratecheck::rates {

// "[adam] step 10: train loss=0.5" has the label "adam", and the names "step" and "train loss".
struct LogLine {
  struct Pair {
    std::string_view name;
    std::string_view value;
    bool assigned;               // By = or :, and not merely standing next to it.
    std::string_view unit = {};  // A word that follows the value and names nothing.
  };
  std::vector<Pair> pairs;
  std::vector<std::string_view> numbers;   // Those without a name.
  std::vector<std::string_view> headings;  // Names that have a = or :, but no value.
  std::string label;                       // The words that name no value.

  // The pairs refer to `text`. A value keeps any unit, factor or further numbers that belong to it,
  // so that a part of it cannot pass for the whole.
  void Read(std::string_view text);
};

}  // namespace ratecheck::rates
