#include "records.h"

#include <algorithm>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

// A spreadsheet's errors and colours begin with # too, and a row that has one must not vanish.
std::size_t CommentMarkerLength(std::string_view line) {
  if (line.starts_with("//")) return 2;
  if (line.starts_with('%')) return 1;
  if (!line.starts_with('#')) return 0;
  const bool is_cell = R"(\A#(?:N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}[^0-9a-fA-F]))"_re.IsIn(line);
  return is_cell ? 0 : std::min(line.find_first_not_of('#'), line.size());
}

std::string_view WithoutEmphasis(std::string_view cell) {
  while (cell.size() > 2 && cell.front() == cell.back() &&
         std::string_view("*`$").find(cell.front()) != kNone)
    cell = cell.substr(1, cell.size() - 2);
  return cell;
}

// The end of the row goes, and so does the {} that pandas puts into an empty heading.
std::string_view WithoutLatex(std::string_view cell) {
  cell = WithoutEmphasis(Trim(cell.substr(0, cell.find("\\\\"))));
  if (cell.starts_with("\\multirow") && cell.ends_with('}'))
    return WithoutEmphasis(Pieces(cell, "{}").back());
  return cell == "{}" ? "" : cell;
}

}  // namespace

Cells Pieces(std::string_view text, std::string_view marks) {
  Cells pieces;
  for (std::size_t at = 0; (at = text.find_first_not_of(marks, at)) != kNone;
       at += pieces.back().size())
    pieces.push_back(text.substr(at, text.find_first_of(marks, at) - at));
  return pieces;
}

bool RecordReader::Next() {
  while (!rest_.empty()) {
    if (rest_.starts_with("\ufeff")) rest_.remove_prefix(3);  // Files were joined here.
    line_ = next_line_++;
    FindLineEnd(0);
    const bool is_latex_rule =
        separator_ == '&' && Trim(text_).starts_with('\\') && text_.find('&') == kNone;
    const bool has_content = !is_latex_rule && text_.find_first_not_of(" \t,;|-=:+") != kNone;
    if (has_content) {
      const std::size_t start = text_.find_first_not_of(" \t");
      const std::size_t marker = CommentMarkerLength(text_.substr(start));
      is_comment_ = marker > 0;
      if (separator_ != kNoSeparator) Split(is_comment_ ? start + marker : 0);
    }
    unterminated_ = text_.size() == rest_.size();
    rest_.remove_prefix(std::min(text_.size() + 1, rest_.size()));
    if (has_content) return true;
  }
  return false;
}

void RecordReader::FindLineEnd(std::size_t from) {
  text_ = rest_.substr(0, rest_.substr(0, kLongestTableLine + 1).find('\n', from));
  if (text_.size() <= kLongestTableLine) return;
  RejectData(fmt::format("{}:{}", name_, line_),
             "the line is longer than the limit of {} MiB; a table has one row a line",
             kLongestTableLine >> 20);
}

std::size_t RecordReader::SkipPadding(std::size_t at) const {
  const bool aligned = IsAligned(separator_);
  while (at < text_.size() && IsBlank(text_[at]) && (aligned || text_[at] != separator_)) ++at;
  return at;
}

void RecordReader::Split(std::size_t at) {
  cells_.clear();
  byte_extents_.clear();
  unescaped_.clear();
  at = SkipPadding(at);
  const bool framed = separator_ == '|' && text_.substr(at).starts_with('|');
  for (at += framed ? 1 : 0;; ++at) {
    at = SkipPadding(at);
    const bool may_end = IsAligned(separator_) || (separator_ == '|' && framed);
    if (at == text_.size() && may_end) break;
    const std::size_t begin = at;
    at = at < text_.size() && text_[at] == '"' ? ReadQuoted(at) : ReadPlain(at);
    if (IsAligned(separator_)) byte_extents_.push_back({begin, at});
    if (at == text_.size()) break;
  }
  if (cells_.size() > kMostColumns) RejectTooWide(fmt::format("{}:{}", name_, line_));
}

std::size_t RecordReader::ReadPlain(std::size_t at) {
  const auto ends_cell = [&](std::size_t i) {
    if (separator_ == kBlanks) {  // 5.0 (-3) is one number.
      return IsBlank(text_[i]) && !(text_.substr(i + 1).starts_with('(') &&
                                    R"(\A\d?\.\d* \([-+]\d{1,3}\))"_re.IsIn(text_.substr(at, 40)));
    }
    if (separator_ == kWideBlanks) return text_[i] == '\t' || text_.substr(i).starts_with("  ");
    return text_[i] == separator_ && (separator_ != '|' || i == 0 || text_[i - 1] != '\\');
  };
  std::size_t end = IsAligned(separator_) ? at : std::min(text_.find(separator_, at), text_.size());
  while (end < text_.size() && !ends_cell(end)) ++end;
  std::string_view cell = text_.substr(at, end - at);
  while (!cell.empty() && IsBlank(cell.back())) cell.remove_suffix(1);
  if (separator_ == '&') cell = Unescaped(Unescaped(WithoutLatex(cell), "\\_"), "\\%");
  if (separator_ == '|') cell = Unescaped(Unescaped(WithoutEmphasis(cell), "\\|"), "\\_");
  cells_.push_back(cell);
  return end;
}

// A quote that does not close at the end of a cell is a character like any other.
std::size_t RecordReader::ReadQuoted(std::size_t at) {
  const bool one_line = IsAligned(separator_) || is_comment_;
  const std::string_view reach = one_line ? text_ : rest_.substr(0, kLongestTableLine);
  std::size_t close = reach.find('"', at + 1);
  while (close != kNone && reach.substr(close).starts_with("\"\""))
    close = reach.find('"', close + 2);
  if (close == kNone) return ReadPlain(at);
  std::size_t end = close + 1;
  while (!IsAligned(separator_) && end < reach.size() && reach[end] == ' ') ++end;
  const bool ends_cell = end == reach.size() || reach[end] == '\n' ||
                         (IsAligned(separator_) ? IsBlank(reach[end]) : reach[end] == separator_);
  if (!ends_cell) return ReadPlain(at);
  const std::string_view cell = reach.substr(at + 1, close - at - 1);
  if (close > text_.size()) {
    next_line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
    FindLineEnd(close);
  }
  cells_.push_back(Unescaped(Trim(cell), "\"\""));
  return end;
}

// Each `escape` stands for its second character.
std::string_view RecordReader::Unescaped(std::string_view cell, std::string_view escape) {
  if (cell.find(escape) == kNone) return cell;
  std::string& plain = unescaped_.emplace_back();
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (cell.substr(i).starts_with(escape)) ++i;
    plain += cell[i];
  }
  return plain;
}

std::vector<Extent> RecordReader::Extents() const {
  std::size_t byte = 0;
  std::size_t characters = 0;
  const auto advance = [&](std::size_t to) {
    for (; byte < to; ++byte)
      characters += (static_cast<unsigned char>(text_[byte]) & 0xc0) != 0x80 ? 1 : 0;
    return characters;
  };
  std::vector<Extent> extents;
  extents.reserve(byte_extents_.size());
  for (const Extent& extent : byte_extents_)
    extents.push_back({advance(extent.begin), advance(extent.end)});
  return extents;
}

}  // namespace ratecheck::rates
