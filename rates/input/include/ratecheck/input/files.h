// Reads users' files. Everything here throws InputError, naming the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ratecheck::rates {

// After unpacking. Four times that is held as numbers, which stays well under 2 GiB.
inline constexpr std::size_t kLargestDataFile = 256 << 20;

std::string ReadFile(const std::filesystem::path& path, std::size_t most_bytes);

// The content, unpacked if the file is gzipped. "-" is standard input.
std::string ReadDataFile(const std::string& path, std::size_t most_bytes = kLargestDataFile);
inline std::string DataFileName(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

// All that ReadDataFile has opened in this process, so that no output takes their place.
std::vector<std::filesystem::path> DataFilesRead();

// As a shell expands * ? and [], in order. What exists is taken as it is written, and a pattern
// without a match is returned unchanged.
std::vector<std::string> MatchingFiles(const std::string& pattern);

inline constexpr const char* kUtf8 = "utf-8";
// `name` stands for the file in messages.
std::string ToUtf8(std::string bytes, const std::string& encoding, const std::string& name);

// Files that are built into the program. The build generates these functions.

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

// Those under rates/papers, in the room claims, and those under rates/templates, in cli.
std::vector<EmbeddedFile> EmbeddedClaimFiles();
std::vector<EmbeddedFile> EmbeddedTemplates();

}  // namespace ratecheck::rates
