// Finished runs on disk, in the subfolder v2. A file's name begins with the time at which its
// writer began. A record is the text "ratechk1", a 64-bit XXH3 checksum and the Header of cache.cc
// with its runs, all in the machine's byte order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ratecheck/sources/source.h"

namespace ratecheck::rates {

inline constexpr int kCacheFormatVersion = 2;

// A digest of all that a setup's outcomes depend on, and of no prediction.
std::string CacheKey(const Setup& setup, std::uint64_t seed);
std::string KeyOf(const std::string& fingerprint, const Setup& setup, std::uint64_t seed);

// Fills the gaps in `outcomes`, which begin at the replicate `first`. Returns whether all of the
// file was sound.
bool ReadRecords(const std::filesystem::path& file, const std::string& key, std::size_t first,
                 std::vector<std::optional<Outcome>>& outcomes);

// A folder for each key, in which each writer appends records to a file of its own, since NFS
// cannot append for two at once. Each has a checksum, so no lock is needed, and a record that is
// torn or damaged is simply missing.
class Cache {
 public:
  // Both throw std::filesystem::filesystem_error.
  explicit Cache(std::filesystem::path folder);
  void CheckWritable() const;

  struct Found {
    std::vector<std::optional<Outcome>> outcomes;
    bool damaged = false;
  };
  // Of the replicates [first, end), from the writers that began no earlier than the one `since`.
  [[nodiscard]] Found Load(const std::string& key, std::size_t first, std::size_t end,
                           const std::string& since = "") const;
  // Safe to call from several threads and processes. Throws std::runtime_error.
  void Store(const std::string& key, std::size_t first, std::span<const Outcome> outcomes) const;

  // Of all writers. Throws std::filesystem::filesystem_error.
  void Discard(const std::string& key) const;
  // The writer that stored something under the key last, or nothing.
  [[nodiscard]] std::string NewestWriter(const std::string& key) const;
  // Copies the runs of a program that an earlier format keeps, unless the setup has some already.
  void Adopt(const Setup& setup, std::uint64_t seed) const;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  [[nodiscard]] std::filesystem::path FolderOf(const std::string& key) const;
  // The oldest writer's first.
  [[nodiscard]] std::set<std::filesystem::path> FilesOf(const std::string& key) const;

  std::filesystem::path folder_;
  std::string writer_;  // Such names sort by the time at which their writers began.
};

}  // namespace ratecheck::rates
