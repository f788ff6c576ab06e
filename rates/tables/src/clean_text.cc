// Undoes what terminals, web pages and other programs put around a table.
#include <algorithm>
#include <utility>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/files.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"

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
  if (bytes.substr(0, 64).find("brain.Event") != kNone)
    RejectData(name, "it is a TensorBoard event file; download the scalar as CSV or JSON");
  if (bytes.substr(0, 4096).find(" Time             CPU   Iterations") != kNone)
    RejectData(
        name,
        "it is Google Benchmark's rounded console output; run it with --benchmark_format=json");
}

void UnifyLineEndings(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == kNone) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

// The frame that rich, Polars and tabulate draw, of U+2500 to U+257F, becomes markdown's.
std::string WithPlainFrame(const Pattern::Groups& found) {
  std::string line(found[0]);
  "│|┃|┆|║"_re.ReplaceIn(line, "|");
  R"(\xe2[\x94\x95].)"_re.ReplaceIn(line, "-");
  return line;
}

// Tecplot's VARIABLES = "h", "error" may go on over several lines. It becomes a comment on one.
std::string AsComment(const Pattern::Groups& found) {
  std::string header = "#";
  for (const std::string_view name : Pieces(found[1], found[1].find('"') == kNone ? ", " : "\",\n"))
    header += Trim(name).empty() ? "" : fmt::format(" \"{}\"", name);
  return header.append(std::ranges::count(found[1], '\n'), '\n');
}

// MATLAB prints 1.0e-03 * above a matrix, for all its numbers.
std::string WithCommonFactor(const Pattern::Groups& found) {
  std::string matrix(found[2]);
  R"(\.\d+)"_re.ReplaceIn(matrix, fmt::format("$0{}", found[1]).c_str());
  return matrix;
}

}  // namespace

void RemoveEscapes(std::string& text) {
  if (text.find('\x1b') != kNone) R"(\x1b\[[0-9;?]*[@-~])"_re.ReplaceIn(text, "");  // ECMA-48.
}

std::string CleanText(std::string bytes, const std::optional<std::string>& encoding,
                      const std::string& name) {
  RejectOtherFormats(bytes, name);
  std::string text = encoding ? ToUtf8(std::move(bytes), *encoding, name) : std::move(bytes);
  while (text.starts_with("\ufeff")) text.erase(0, "\ufeff"sv.size());
  if (text.ends_with('\x1a')) text.pop_back();  // The end of a file under DOS.
  RemoveEscapes(text);
  const auto has = [&](const char* sign) { return text.find(sign) != kNone; };
  // A progress bar goes back to the start of its line for each drawing, and the last one counts.
  // A file that is one such line throughout has nothing else to show, and keeps them all.
  if ((has("\b") && has("\n\b")) ||
      (has("\r") && has("\n\r") && R"(\n\r[^\n][\s\S]*\n\r[^\n])"_re.IsIn(text)))
    R"((\A|\n)(?:[\r\x08][^\n]*)?[\r\x08](?= *[^ \r\x08\n]))"_re.ReplaceIn(text, "$1");
  UnifyLineEndings(text);
  if (text.starts_with("```")) "^```.*"_re.ReplaceIn(text, "");
  if (has("\xe2")) R"(^ *\xe2[\x94\x95].*)"_re.ReplaceIn(text, WithPlainFrame);
  // Within a number, a no-break space groups thousands.
  if (has("\xc2")) R"((?<!\d)\xc2\xa0|\xc2\xa0(?!\d{3}(?![\de])))"_re.ReplaceIn(text, " ");
  const std::string top = text.substr(0, 1 << 16);
  if (const Pattern& names = R"((?i)^VARIABLES *=(.*(?:\n *".*){0,99}))"_re; names.IsIn(top))
    names.ReplaceIn(text, AsComment);
  if (top.find(" *\n") != kNone)
    R"(^ *1\.0(e[-+]\d+) \*([-\d.\sNaInf]*(?:Column.*[-\d.\sNaInf]*){0,99}$))"_re.ReplaceIn(
        text, WithCommonFactor);
  return text;
}

}  // namespace ratecheck::rates
