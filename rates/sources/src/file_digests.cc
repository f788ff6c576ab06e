#include "file_digests.h"

#include <fmt/format.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>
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

bool IsScript(const fs::path& file) {
  constexpr std::array kEndings = {".py", ".jl",  ".R",  ".r",  ".m",  ".sh",
                                   ".js", ".mjs", ".rb", ".pl", ".lua"};
  return std::ranges::count(kEndings, file.extension().string()) > 0;
}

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

// Released keys depend on every detail of this search.
void AddScriptsUnder(const fs::path& root, std::set<fs::path>& files) {
  constexpr std::size_t kMostFolders = 100;
  constexpr std::size_t kMostEntries = 1000;
  std::vector<fs::path> folders = {root};
  for (std::size_t k = 0; k < std::min(folders.size(), kMostFolders); ++k) {
    std::error_code ignored;
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folders[k], ignored);
         entry != end(entry) && (k == 0 || entries.size() <= kMostEntries);
         entry.increment(ignored))
      entries.insert(*entry);
    const bool installed =
        entries.contains(fs::directory_entry(folders[k] / "pyvenv.cfg", ignored));
    if (k > 0 && (installed || entries.size() > kMostEntries)) continue;
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "__pycache__" || name == "node_modules") continue;
      if (entry.is_directory(ignored) && !entry.is_symlink(ignored)) folders.push_back(entry);
      if (IsScript(entry.path()) && entry.is_regular_file(ignored)) files.insert(entry);
    }
  }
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

std::string DigestOfInputs(const std::vector<std::string>& arguments,
                           const std::vector<std::string>& depends, const fs::path& folder,
                           Inputs inputs) {
  const fs::path base = fs::weakly_canonical(folder);
  std::set<fs::path> files;
  AddArgument(FindProgram(arguments[0], base), files);
  for (const std::string& argument : arguments) {
    AddArgument(base / argument, files);
    // As in --config=a.yaml, or in a line for sh -c.
    std::string words = argument;
    std::ranges::replace_if(
        words,
        [](char c) { return std::string_view("=;|&<'\"").find(c) != std::string_view::npos; }, ' ');
    std::istringstream stream(words);
    for (std::string word; stream >> word;) AddArgument(base / word, files);
  }
  if (inputs == Inputs::kWithNearbyScripts) {
    std::set<fs::path> folders = {base};
    for (const fs::path& file : files) {
      if (IsScript(file)) folders.insert(file.parent_path());
    }
    for (const fs::path& scripts : folders) AddScriptsUnder(scripts, files);
  }
  for (const std::string& path : depends) AddTree(base / path, {}, files);
  std::string all = base;
  for (const fs::path& file : files)
    all += fmt::format("\n{} {}", file.string(), DigestOfFile(file));
  return Digest(all);
}

}  // namespace ratecheck::rates
