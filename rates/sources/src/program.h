// What a claim's command is given, and what is read from its output.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <optional>
#include <string_view>
#include "ratecheck/sources/program_source.h"
#include "ratecheck/sources/source.h"

namespace ratecheck::rates {

// What one process of a command is asked for.
struct CommandShape {
  std::set<std::string> used;  // The placeholders.
  bool gives_curves;           // The values at all sizes, in a table.
  bool takes_sizes;
  bool takes_seeds;
};
// Throws InputError for a placeholder that means nothing.
CommandShape ShapeOf(const ProgramSpec& spec);

// A definition reaches the program through a key of this name, whose default is the definition.
inline std::string HiddenKey(const std::string& name) { return '{' + name + '}'; }

std::vector<std::string> ArgumentsFor(const ProgramSpec& spec, const Setup& setup,
                                      std::span<const std::uint64_t> seeds = {});

// From JSON, which is the whole output or one line; from the last "name = value" or "name: value";
// or, if `alone` says that nothing else is wanted, from a last line that is just a number.
std::optional<double> FindQuantity(std::string_view output, const std::string& name, bool alone);

struct WantedRows {
  std::vector<std::string> quantities;
  std::string size_name;
  std::vector<double> sizes;         // Empty if the output is about one size.
  std::vector<std::uint64_t> seeds;  // Empty if it is about one seed.
};

// By size and then by seed. The last value of each counts. Throws BadData.
Outcomes ReadPrintedTable(std::string output, const WantedRows& wanted);

}  // namespace ratecheck::rates
