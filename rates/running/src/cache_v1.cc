// All that knows the cache's format v1. It had one file for each key, with the same records. A
// program's key also covered the scripts near it, and not whether it is random.
#include <algorithm>
#include <array>

#include "ratecheck/running/cache.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

bool IsScript(const fs::path& file) {
  constexpr std::array kEndings = {".py", ".jl",  ".R",  ".r",  ".m",  ".sh",
                                   ".js", ".mjs", ".rb", ".pl", ".lua"};
  return Contains(kEndings, file.extension().string());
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

}  // namespace

void Cache::Adopt(const Setup& setup, std::uint64_t seed) const {
  if (!fs::exists(folder_ / "v1")) return;
  const std::string key = CacheKey(setup, seed);
  if (fs::exists(FolderOf(key))) return;
  ProgramInputs inputs = setup.source->InputsOf(setup);
  inputs.random = false;
  std::set<fs::path> folders = {inputs.folder};
  for (const fs::path& file : inputs.named) {
    if (IsScript(file)) folders.insert(file.parent_path());
  }
  for (const fs::path& scripts : folders) AddScriptsUnder(scripts, inputs.named);
  const std::string former = KeyOf(inputs.Fingerprint(), setup, seed);
  std::error_code absent;
  const std::size_t bytes = fs::file_size(folder_ / "v1" / former, absent);
  // Each run takes at least a byte.
  std::vector<std::optional<Outcome>> outcomes(absent ? 0 : bytes);
  ReadRecords(folder_ / "v1" / former, former, 0, outcomes);
  for (std::size_t r = 0; r < outcomes.size(); ++r) {
    if (outcomes[r]) Store(key, r, {&*outcomes[r], 1});
  }
}

}  // namespace ratecheck::rates
