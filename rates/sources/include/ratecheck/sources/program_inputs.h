// Tells whether a user's program is still the one whose results were stored.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace ratecheck::rates {

// All that a program's outcomes are known to depend on.
struct ProgramInputs {
  std::string command = {};  // With what is read off its output.
  bool random = false;
  std::filesystem::path folder = {};
  std::set<std::filesystem::path> named = {};  // The program, and the files among its arguments.
  std::set<std::filesystem::path> depends = {};

  void FindFiles(const std::vector<std::string>& arguments, const std::vector<std::string>& trees);
  // Stored caches are keyed by this very text. Safe to call from several threads.
  [[nodiscard]] std::string Fingerprint() const;
};

}  // namespace ratecheck::rates
