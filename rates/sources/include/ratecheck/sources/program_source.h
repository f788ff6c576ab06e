// A user's program as a source.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ratecheck/sources/source.h"

namespace ratecheck::rates {

struct ProgramSpec {
  std::vector<std::string> arguments = {};  // With placeholders such as {n} and {seed}.
  std::filesystem::path folder = {};
  std::vector<std::string> depends = {};
  double timeout = 60;
  bool random = false;  // Even without {seed}.
  std::vector<Key> keys = {};
  std::vector<std::string> definitions = {};
  std::vector<std::string> quantities = {};
  std::string where = {};
  bool needs_size = true;  // The size may be only the target of a search.
  // The swept name and the definitions that follow it. A command without any prints whole curves.
  std::vector<std::string> names_of_size = {};
};

// If a source has this key, it is to be set to all the sizes of the sweep, joined by commas.
inline constexpr const char* kAllSizesKey = "{sizes}";

// The first key is the swept one. Throws InputError for a placeholder that means nothing.
std::unique_ptr<Source> MakeProgramSource(const ProgramSpec& spec);

}  // namespace ratecheck::rates
