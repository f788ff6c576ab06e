#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/tables/terminal_text.h"

namespace ratecheck::rates {
namespace {

using namespace std::string_view_literals;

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

std::string CleanText(std::string bytes, const std::optional<std::string>& encoding,
                      const std::string& name) {
  RejectOtherFormats(bytes, name);
  std::string text = encoding ? ToUtf8(std::move(bytes), *encoding, name) : std::move(bytes);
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
