#include "ratecheck/input/files.h"

#include <glob.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <mutex>
#include <set>
#include <system_error>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

using namespace std::string_view_literals;

std::mutex files_read_mutex;
std::set<std::filesystem::path> files_read;

// Whether all of `bytes` is valid in that encoding. `text`, if given, receives it as UTF-8.
bool Convert(std::string& bytes, const char* encoding, std::string* text) {
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(
      iconv_open("UTF-8", encoding), iconv_close);
  char* in = bytes.data();
  std::array<char, 1 << 14> piece = {};
  for (std::size_t in_left = bytes.size(); in_left > 0;) {
    char* out = piece.data();
    std::size_t room = piece.size();
    if (iconv(converter.get(), &in, &in_left, &out, &room) == SIZE_MAX && errno != E2BIG)
      return false;
    if (text != nullptr) text->append(piece.data(), out);
  }
  return true;
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path, std::size_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::array<char, 1 << 16> piece = {};
  while (file && content.size() <= most_bytes) {
    file.read(piece.data(), piece.size());
    content.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (content.size() > most_bytes) {
    Reject(path.string(), "it is larger than the limit of {} MiB", most_bytes >> 20);
  }
  if (!file.eof())
    Reject(path.string(), "cannot read it: {}", std::generic_category().message(errno));
  return content;
}

std::string ReadDataFile(const std::string& path, std::size_t most_bytes) {
  const std::string name = DataFileName(path);
  // zlib passes a file that is not gzipped through as it is.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) RejectData(name, "cannot read it: {}", std::generic_category().message(errno));
  {
    const std::scoped_lock lock(files_read_mutex);
    files_read.insert(std::filesystem::absolute(path == "-" ? "/dev/stdin" : path));
  }
  const auto check_size = [&](std::size_t bytes) {
    if (bytes <= most_bytes) return;
    RejectData(name, "it holds more than the limit of {} MiB; use a part of it", most_bytes >> 20);
  };
  std::string content;
  std::error_code not_a_file;
  if (const std::size_t size = std::filesystem::file_size(path, not_a_file); !not_a_file) {
    check_size(size);
    content.reserve(size);
  }
  std::array<char, 1 << 16> piece = {};
  int status = Z_OK;
  // Each read may clear the fault of the one before.
  for (int count = 1; count > 0 && status == Z_OK; gzerror(file.get(), &status)) {
    count = std::max(gzread(file.get(), piece.data(), piece.size()), 0);
    check_size(content.size() + static_cast<std::size_t>(count));
    content.append(piece.data(), static_cast<std::size_t>(count));
  }
  if (status == Z_ERRNO)
    RejectData(name, "cannot read it: {}", std::generic_category().message(errno));
  if (status == Z_BUF_ERROR)
    RejectData(name, "it is truncated: the gzip stream ends early; fetch it again");
  if (status != Z_OK) RejectData(name, "its gzip stream is damaged; fetch it again");
  if (content.empty()) RejectData(name, "it is empty");
  return content;
}

std::vector<std::filesystem::path> DataFilesRead() {
  const std::scoped_lock lock(files_read_mutex);
  return {files_read.begin(), files_read.end()};
}

std::vector<std::string> MatchingFiles(const std::string& pattern) {
  std::filesystem::path existing = pattern;
  for (std::error_code ignored; existing.has_relative_path() && !exists(existing, ignored);)
    existing = existing.parent_path();
  std::string escaped;
  for (const char c : existing.string()) escaped.append(c == '/' ? 0 : 1, '\\') += c;
  glob_t matches = {};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> freed(&matches, globfree);
  if (glob((escaped + pattern.substr(existing.string().size())).c_str(), 0, nullptr, &matches) != 0)
    return {pattern};
  return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
}

// The detectors of ICU and uchardet go by the statistics of languages, which a table lacks. They
// take UTF-8 with one "µs" among numbers such as 1e-3 for Latin-1.
std::string ToUtf8(std::string bytes, const std::string& name) {
  const char* encoding = "WINDOWS-1252";
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    encoding = "UTF-32";
  } else if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    encoding = "UTF-16";
  } else if (bytes.size() >= 4 && (bytes[0] == 0 ? bytes[2] : bytes[1] | bytes[3]) == 0) {
    encoding = bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
  } else if (Convert(bytes, "UTF-8", nullptr)) {
    return bytes;
  }
  std::string text;
  if (Convert(bytes, encoding, &text)) return text;
  RejectData(name, "it is not text, or it is damaged; save the table as CSV in UTF-8");
}

}  // namespace ratecheck::rates
