#include "sources/file_digests.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "digest.h"
#include "input.h"
#include "sources/process.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

// A larger file is known by its size and its time of change.
constexpr std::size_t kLargestRead = 256 << 20;

// Such a script is likely to load its neighbours.
bool IsScript(const fs::path& file) {
  constexpr std::array kEndings = {".py", ".jl",  ".R",  ".r",  ".m",  ".sh",
                                   ".js", ".mjs", ".rb", ".pl", ".lua"};
  return std::ranges::count(kEndings, file.extension().string()) > 0;
}

std::string DigestOfFile(const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) return "absent";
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
  if (!fs::is_regular_file(file, ignored) || file.extension() == ".log") return;
  files.insert(file);
  if (!IsScript(file)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path(), ignored)) {
    if (entry.path().extension() == file.extension() && entry.is_regular_file(ignored))
      files.insert(entry);
  }
}

void AddTree(const fs::path& root, std::set<fs::path>& files) {
  std::error_code ignored;
  if (fs::is_regular_file(root, ignored)) files.insert(root);
  for (fs::recursive_directory_iterator entry(root, ignored); entry != end(entry);
       entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "__pycache__") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored)) {
      files.insert(*entry);
    }
  }
}

}  // namespace

std::string DigestOfInputs(const std::vector<std::string>& arguments,
                           const std::vector<std::string>& depends, const fs::path& folder) {
  const fs::path base = fs::weakly_canonical(folder);
  std::set<fs::path> files;
  AddArgument(FindProgram(arguments[0], base), files);
  for (const std::string& argument : arguments) {
    AddArgument(base / argument, files);
    AddArgument(base / argument.substr(argument.find('=') + 1), files);
  }
  for (const std::string& path : depends) AddTree(base / path, files);
  std::string all = base;
  for (const fs::path& file : files)
    all += fmt::format("\n{} {}", file.string(), DigestOfFile(file));
  return Digest(all);
}

}  // namespace ratecheck::rates
