// A user's program as an experiment.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "experiments/experiment.h"

namespace ratecheck::rates {

struct CommandSpec {
  std::vector<std::string> arguments = {};  // With placeholders such as {n} and {seed}.
  std::filesystem::path folder = {};
  std::vector<std::string> depends = {};
  double timeout = 60;
  bool random = false;  // Even without {seed}.
  std::vector<Key> keys = {};
  std::vector<std::string> definitions = {};
  std::vector<std::string> quantities = {};
  std::string where = {};
};

// The first key is the swept one. Throws InputError for a placeholder that means nothing.
const Experiment& CommandExperiment(const CommandSpec& spec);

// A crash, a hang or output that cannot be read. The message has several lines.
class ProgramFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ratecheck::rates
