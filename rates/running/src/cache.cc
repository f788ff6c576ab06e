#include "ratecheck/running/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <mutex>
#include <random>
#include <stdexcept>
#include <system_error>

#include "ratecheck/input/digest.h"

namespace ratecheck::rates {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMark = "ratechk1";

// After the mark and the checksum. Then come a byte for each run, which is 0 if it diverged, and
// `width` doubles for each of the others.
struct Header {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t width;
  std::uint32_t finished;

  [[nodiscard]] std::size_t Bytes() const {
    return sizeof(Header) + count + sizeof(double) * width * finished;
  }
};

template <typename Value>
void Put(std::string& bytes, const Value* values, std::size_t count = 1) {
  bytes.append(reinterpret_cast<const char*>(values), count * sizeof(Value));
}

template <typename Value>
void Take(std::string_view& bytes, Value* values, std::size_t count = 1) {
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values), count * sizeof(Value)));
}

// Returns the length of the record at the start of `bytes`, or 0 if there is no sound one.
std::size_t ReadRecord(std::string_view bytes, const std::string& key, std::size_t first,
                       std::vector<std::optional<Outcome>>& outcomes) {
  std::uint64_t checksum = 0;
  Header header = {};
  if (!bytes.starts_with(kMark) || bytes.size() < kMark.size() + sizeof checksum + sizeof header)
    return 0;
  bytes.remove_prefix(kMark.size());
  Take(bytes, &checksum);
  const std::string_view body = bytes;
  Take(bytes, &header);
  if (header.Bytes() > body.size() || Hash(body.substr(0, header.Bytes()), Hash(key)) != checksum)
    return 0;
  const std::string_view finished = bytes.substr(0, header.count);
  bytes.remove_prefix(header.count);
  for (std::size_t r = 0; r < header.count; ++r) {
    const std::size_t width = finished[r] == 0 ? 0 : header.width;
    const std::size_t replicate = header.first + r;
    if (replicate < first || replicate - first >= outcomes.size() || outcomes[replicate - first]) {
      bytes.remove_prefix(width * sizeof(double));
    } else if (Outcome& outcome = outcomes[replicate - first].emplace(width); width > 0) {
      Take(bytes, outcome.data(), width);
    }
  }
  return kMark.size() + sizeof checksum + header.Bytes();
}

}  // namespace

bool ReadRecords(const fs::path& file, const std::string& key, std::size_t first,
                 std::vector<std::optional<Outcome>>& outcomes) {
  std::error_code absent;
  const std::size_t size = fs::file_size(file, absent);
  if (absent) return true;
  std::string content(size, '\0');
  std::ifstream(file, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size));
  bool sound = true;
  for (std::string_view rest = content; !rest.empty();) {
    const std::size_t length = ReadRecord(rest, key, first, outcomes);
    sound = sound && length > 0;
    rest.remove_prefix(length > 0 ? length : std::min(rest.find(kMark, 1), rest.size()));
  }
  return sound;
}

std::string KeyOf(const std::string& fingerprint, const Setup& setup, std::uint64_t seed) {
  // An exact result owes nothing to the seed.
  std::string text = fmt::format("{}\n{}\n{}", fingerprint, setup.method == Method::kSolve,
                                 setup.engine().exact ? 0 : seed);
  for (const auto& [name, value] : setup.parameters)
    text += fmt::format("\n{}={}", name, ToText(value));
  return Digest(text);
}

std::string CacheKey(const Setup& setup, std::uint64_t seed) {
  return KeyOf(setup.source->Fingerprint(setup), setup, seed);
}

Cache::Cache(fs::path folder) : folder_(std::move(folder)) {
  fs::create_directories(FolderOf("").parent_path());
  std::random_device entropy;
  // The t sorts it after the names without a time, which are all hexadecimal.
  const std::chrono::microseconds now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  writer_ = fmt::format("t{:016x}{:08x}{:08x}", now.count(), entropy(), entropy());
}

void Cache::CheckWritable() const {
  if (access(FolderOf("").c_str(), W_OK) == 0) return;
  throw fs::filesystem_error("", folder_, std::error_code(errno, std::generic_category()));
}

fs::path Cache::FolderOf(const std::string& key) const {
  return folder_ / fmt::format("v{}", kCacheFormatVersion) / key;
}

std::set<fs::path> Cache::FilesOf(const std::string& key) const {
  std::set<fs::path> files;
  std::error_code absent;
  for (fs::directory_iterator file(FolderOf(key), absent); file != fs::directory_iterator();
       file.increment(absent))
    files.insert(*file);
  return files;
}

Cache::Found Cache::Load(const std::string& key, std::size_t first, std::size_t end,
                         const std::string& since) const {
  Found found{std::vector<std::optional<Outcome>>(end - first)};
  const std::set<fs::path> files = FilesOf(key);
  // The newest first, since the first record of a replicate counts.
  for (auto file = files.rbegin(); file != files.rend() && file->filename() >= since; ++file)
    found.damaged |= !ReadRecords(*file, key, first, found.outcomes);
  return found;
}

// The folder stays, since another process may be about to store in it.
void Cache::Discard(const std::string& key) const {
  for (const fs::path& file : FilesOf(key)) {
    std::error_code error;
    fs::remove(file, error);
    if (error && error != std::errc::no_such_file_or_directory)
      throw fs::filesystem_error("cannot discard earlier runs; use --no-cache", file, error);
  }
}

std::string Cache::NewestWriter(const std::string& key) const {
  const std::set<fs::path> files = FilesOf(key);
  return files.empty() ? "" : files.rbegin()->filename();
}

void Cache::Store(const std::string& key, std::size_t first,
                  std::span<const Outcome> outcomes) const {
  Header header{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(outcomes.size()), 0,
                0};
  std::string flags;
  std::string values;
  for (const Outcome& outcome : outcomes) {
    flags += static_cast<char>(outcome.empty() ? 0 : 1);
    if (outcome.empty()) continue;
    header.width = static_cast<std::uint32_t>(outcome.size());
    ++header.finished;
    Put(values, outcome.data(), outcome.size());
  }
  std::string body;
  Put(body, &header);
  body.append(flags).append(values);
  const std::uint64_t checksum = Hash(body, Hash(key));
  std::string record(kMark);
  Put(record, &checksum);
  record += body;

  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  mkdir(FolderOf(key).c_str(), 0777);
  const int file =
      open((FolderOf(key) / writer_).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  int error = file < 0 ? errno : 0;
  if (file >= 0) {
    const ssize_t written = write(file, record.data(), record.size());
    if (written != std::ssize(record)) error = written < 0 ? errno : ENOSPC;
    if (close(file) != 0) error = errno;
  }
  if (error == 0) return;
  throw std::runtime_error(fmt::format(
      "cannot store finished runs in {}: {}. Make room there, or use --cache DIR or --no-cache",
      folder_.string(), std::generic_category().message(error)));
}

}  // namespace ratecheck::rates
