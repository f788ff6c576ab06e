#include "ratecheck/input/files.h"

#include <glob.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <system_error>

#include "ratecheck/input/errors.h"

namespace ratecheck::rates {
namespace {

std::mutex files_read_mutex;
std::set<std::filesystem::path> files_read;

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

std::string ToUtf8(std::string bytes, const std::string& encoding, const std::string& name) {
  // Python's names, where iconv has others.
  const std::map<std::string, std::string> names = {
      {"latin-1", "latin1"},
      {"utf-8-sig", "utf-8"},
      {"utf-16-le", "utf-16le"},
      {"utf-16-be", "utf-16be"},
      {"", "none"}};  // To iconv it would mean the locale's.
  iconv_t opened =
      iconv_open("UTF-8", (names.contains(encoding) ? names.at(encoding) : encoding).c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw BadData(
        name, fmt::format("the encoding '{}' is unknown; name one that iconv -l lists", encoding),
        {{"encoding"}});
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                    iconv_close);
  std::string text;
  text.reserve(bytes.size());
  char* in = bytes.data();
  std::array<char, 1 << 14> piece = {};
  bool valid = true;
  for (std::size_t in_left = bytes.size(); in_left > 0 && valid;) {
    char* out = piece.data();
    std::size_t room = piece.size();
    valid = iconv(converter.get(), &in, &in_left, &out, &room) != SIZE_MAX || errno == E2BIG;
    text.append(piece.data(), out);
  }
  const std::size_t end = std::min(text.find('\0'), text.size());
  if (valid && end == text.size()) return text;
  throw BadData(fmt::format("{}:{}", name, 1 + std::count(text.data(), text.data() + end, '\n')),
                fmt::format("it is not text in {}; save it so, or name its encoding, such as "
                            "cp1252, utf-16, cp1251 or shift_jis",
                            encoding),
                {{"encoding"}});
}

}  // namespace ratecheck::rates
