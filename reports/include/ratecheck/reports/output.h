// The one place where ratecheck writes and deletes its outputs. It never touches a file that was
// read as an input, and it replaces only an empty file or its own earlier one of the same kind,
// whole or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "ratecheck/reports/report.h"

namespace ratecheck::reports {

enum class FileKind { kSvg, kPdf, kCsv, kJunit, kSummary, kPage, kResults };
// Nothing unless some release of ratecheck wrote it.
[[nodiscard]] std::optional<FileKind> KindOf(std::string_view content);

class Unwritable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Writing would destroy something of the user's.
class Protected : public Unwritable {
 public:
  using Unwritable::Unwritable;
};

// Every function throws Unwritable. Those that only check are for before a long run.
class Output {
 public:
  explicit Output(std::vector<std::filesystem::path> inputs = {}) : inputs_(std::move(inputs)) {}

  void CheckFile(const std::filesystem::path& path, std::optional<FileKind> kind) const;
  void WriteFile(const std::filesystem::path& path, std::string_view content) const;

  // Creates the folder if need be.
  static void CheckFolder(const std::filesystem::path& folder);
  // Writes every file in full under another name before it renames any, so a failure leaves an
  // earlier report whole. Then it deletes the pages and plots that only that report listed.
  void WriteReport(const std::filesystem::path& folder, std::vector<File> files) const;

  // If the file is of that kind.
  static void Remove(const std::filesystem::path& path, FileKind kind);

 private:
  [[nodiscard]] bool IsInput(const std::filesystem::path& path) const;

  std::vector<std::filesystem::path> inputs_;
};

// A report is outdated from the start of a command that is to replace it. If that command fails,
// the report stays whole, but must not pass for the command's result.
void SetOutdated(const std::filesystem::path& folder, bool outdated);
[[nodiscard]] bool IsOutdated(const std::filesystem::path& folder);
inline constexpr std::string_view kOutdatedName = ".ratecheck-outdated";

}  // namespace ratecheck::reports
