#include "data/data_file.h"

#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "data/huge_pages.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMagicBytes = 4;
constexpr unsigned char kUnsignedBytes = 0x08;
constexpr unsigned char kLastType = 0x0e;

std::size_t BigEndian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

}  // namespace

std::string ReadDataFile(const std::string& path, std::size_t most_bytes) {
  const std::string name = DataFileName(path);
  // zlib passes a file that is not gzipped through as it is.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) RejectData(name, "cannot read it: {}", std::generic_category().message(errno));
  const auto check_size = [&](std::size_t bytes) {
    if (bytes <= most_bytes) return;
    RejectData(name, "it holds more than the limit of {} MiB; use a part of it", most_bytes >> 20);
  };
  std::string content;
  std::error_code not_a_file;
  if (const std::size_t size = std::filesystem::file_size(path, not_a_file); !not_a_file) {
    check_size(size);
    ReserveInHugePages(content, size);
  }
  std::array<char, 1 << 16> piece = {};
  for (int count = 0; (count = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    check_size(content.size() + static_cast<std::size_t>(count));
    content.append(piece.data(), static_cast<std::size_t>(count));
  }
  const int system_error = errno;
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO)
    RejectData(name, "cannot read it: {}", std::generic_category().message(system_error));
  if (status == Z_BUF_ERROR)
    RejectData(name, "it is truncated: the gzip stream ends early; fetch it again");
  if (status != Z_OK) RejectData(name, "its gzip stream is damaged; fetch it again");
  if (content.empty()) RejectData(name, "it is empty");
  return content;
}

bool LooksLikeIdx(std::string_view content) {
  return content.size() >= 3 && content[0] == 0 && content[1] == 0 &&
         content[2] >= kUnsignedBytes && content[2] <= kLastType;
}

IdxArray ParseIdx(std::string_view content, const std::string& name) {
  if (!LooksLikeIdx(content))
    RejectData(name, "it is no IDX file: those begin with the bytes 00 00 08");
  if (content[2] != kUnsignedBytes) {
    RejectData(name, "its values have the IDX type {:#04x}; only unsigned bytes (0x08) are read",
               static_cast<int>(content[2]));
  }
  const std::size_t rank =
      content.size() < kMagicBytes ? 1 : static_cast<unsigned char>(content[3]);
  if (content.size() < kMagicBytes * (1 + rank))
    RejectData(name, "it is truncated within its header; fetch it again");
  IdxArray array{{}, content.substr(kMagicBytes * (1 + rank))};
  double promised = 1;  // Four-byte sizes can overflow any integer.
  for (std::size_t k = 1; k <= rank; ++k) {
    array.shape.push_back(BigEndian(content.substr(kMagicBytes * k, kMagicBytes)));
    promised *= static_cast<double>(array.shape.back());
  }
  if (rank == 0 || !(promised > 0)) RejectData(name, "its header promises no values at all");
  if (promised > kLargestDataFile) {
    RejectData(
        name,
        "its header promises {:.3g} bytes, above the limit of {} MiB; it is damaged or too large",
        promised, kLargestDataFile >> 20);
  }
  const auto held = static_cast<double>(array.values.size());
  if (held != promised) {
    RejectData(name,
               "it is {}: its header promises {:.0f} values and it holds {:.0f}; fetch it again",
               held < promised ? "truncated" : "too long", promised, held);
  }
  return array;
}

}  // namespace ratecheck::rates
