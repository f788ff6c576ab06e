#include "ratecheck/sources/program_inputs.h"

#include <fmt/format.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <sstream>
#include <utility>

#include "ratecheck/input/digest.h"
#include "ratecheck/input/files.h"
#include "ratecheck/sources/process.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

// A larger file is known by its size and its time of change.
constexpr std::size_t kLargestRead = 256 << 20;

std::string DigestOfFile(const fs::path& file) {
  uv_fs_t request;
  if (uv_fs_stat(nullptr, &request, file.c_str(), nullptr) != 0) return "absent";
  const uv_stat_t& status = request.statbuf;
  std::string stamp =
      fmt::format("{} {}.{}", status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  if (std::cmp_greater(status.st_size, kLargestRead) || access(file.c_str(), R_OK) != 0)
    return stamp;
  static std::mutex mutex;
  static std::map<std::pair<fs::path, std::string>, std::string> known;
  const std::scoped_lock lock(mutex);
  std::string& digest = known[{file, stamp}];
  if (digest.empty()) digest = Digest(ReadFile(file, kLargestRead));
  return digest;
}

void AddArgument(const fs::path& file, std::set<fs::path>& files) {
  std::error_code ignored;
  // A log is written, not read.
  if (fs::is_regular_file(file, ignored) && file.extension() != ".log") files.insert(file);
}

// Links are followed, but not back into a folder that is `above`. Python and git rewrite their own
// folders without any change to the program.
void AddTree(const fs::path& path, std::set<fs::path> above, std::set<fs::path>& files) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) files.insert(path);
  if (!fs::is_directory(path, ignored) || !above.insert(fs::canonical(path, ignored)).second)
    return;
  for (fs::directory_iterator entry(path, ignored); entry != end(entry); entry.increment(ignored)) {
    const fs::path name = entry->path().filename();
    if (name != "__pycache__" && name != ".git") AddTree(*entry, above, files);
  }
}

}  // namespace

void ProgramInputs::FindFiles(const std::vector<std::string>& arguments,
                              const std::vector<std::string>& trees) {
  AddArgument(FindProgram(arguments[0], folder), named);
  for (const std::string& argument : arguments) {
    AddArgument(folder / argument, named);
    // As in --config=a.yaml, or in a line for sh -c.
    std::string words = argument;
    std::ranges::replace_if(
        words,
        [](char c) { return std::string_view("=;|&<'\"").find(c) != std::string_view::npos; }, ' ');
    std::istringstream stream(words);
    for (std::string word; stream >> word;) AddArgument(folder / word, named);
  }
  for (const std::string& path : trees) AddTree(folder / path, {}, depends);
}

std::string ProgramInputs::Fingerprint() const {
  std::set<fs::path> files = named;
  files.insert(depends.begin(), depends.end());
  std::string all = folder;
  for (const fs::path& file : files)
    all += fmt::format("\n{} {}", file.string(), DigestOfFile(file));
  return fmt::format("\n{}\n{}{}", command, Digest(all), random ? "\nrandom" : "");
}

}  // namespace ratecheck::rates
