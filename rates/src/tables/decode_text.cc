#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <utility>

#include "data/data_file.h"
#include "tables/formats.h"
#include "tables/terminal_text.h"

namespace ratecheck::rates {
namespace {

using namespace std::string_view_literals;

// Whether all of `bytes` is valid in that encoding. If so, and `text` is given, it gets the UTF-8.
bool Convert(std::string& bytes, const char* encoding, std::string* text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return false;
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  std::array<char, 1 << 14> piece = {};
  while (in_left > 0) {
    char* out = piece.data();
    std::size_t out_left = piece.size();
    const bool failed =
        iconv(converter, &in, &in_left, &out, &out_left) == SIZE_MAX && errno != E2BIG;
    if (failed) break;
    if (text != nullptr) text->append(piece.data(), out);
  }
  iconv_close(converter);
  return in_left == 0;
}

// Null for UTF-8.
const char* EncodingOf(std::string& bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return "UTF-16";
  if (bytes.size() >= 4 && bytes[1] == 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes.size() >= 4 && bytes[0] == 0 && bytes[2] == 0) return "UTF-16BE";
  unsigned char bits = 0;
  for (const char c : bytes) bits |= static_cast<unsigned char>(c);
  return bits < 0x80 || Convert(bytes, "UTF-8", nullptr) ? nullptr : "WINDOWS-1252";
}

void RejectOtherFormats(std::string_view bytes, const std::string& name) {
  for (const auto& [start, kind] : {std::pair("PK\x03\x04"sv, "a spreadsheet or a zip archive"),
                                    {"\xd0\xcf\x11\xe0"sv, "an Excel workbook"},
                                    {"PAR1\x15"sv, "a Parquet file"},
                                    {"\x93NUMPY"sv, "a NumPy array"},
                                    {"\x89HDF"sv, "an HDF5 file"},
                                    {"%PDF-"sv, "a PDF"},
                                    {"<!DOCTYPE"sv, "a web page"},
                                    {"<html"sv, "a web page"},
                                    {"<table"sv, "a web page"},
                                    {"<?xml"sv, "XML"}}) {
    if (bytes.starts_with(start)) RejectData(name, "it is {}; export the table as CSV", kind);
  }
  if (bytes.substr(0, 64).find("brain.Event") != std::string_view::npos)
    RejectData(name, "it is a TensorBoard event file; download the scalar as CSV or JSON");
  if (bytes.substr(0, 4096).find(" Time             CPU   Iterations") != std::string_view::npos)
    RejectData(
        name,
        "it is Google Benchmark's rounded console output; run it with --benchmark_format=json");
}

void UnifyLineEndings(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

// Text that was copied from a markdown page may still have its code fence.
void BlankFences(std::string& text) {
  if (!text.starts_with("```")) return;
  const std::size_t closing = text.rfind("\n```");
  if (closing != std::string::npos)
    text.erase(closing + 1, text.find('\n', closing + 1) - closing - 1);
  text.erase(0, text.find('\n'));
}

}  // namespace

std::string DecodeText(std::string bytes, const std::string& name) {
  RejectOtherFormats(bytes, name);
  std::string text;
  const char* encoding = EncodingOf(bytes);
  if (encoding == nullptr) text.swap(bytes);
  if ((encoding != nullptr && !Convert(bytes, encoding, &text)) ||
      text.find('\0') != std::string::npos) {
    RejectData(name, "it is not text, or it is damaged; save the table as CSV in UTF-8");
  }
  while (text.starts_with("\ufeff")) text.erase(0, "\ufeff"sv.size());
  if (text.ends_with('\x1a')) text.pop_back();  // The end of a file under DOS.
  RemoveEscapes(text);
  KeepLastDrawings(text);
  UnifyLineEndings(text);
  BlankFences(text);
  FlattenFrames(text);
  return text;
}

}  // namespace ratecheck::rates
