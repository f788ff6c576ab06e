#include <algorithm>
#include <array>
#include <optional>

#include "data/data_file.h"

namespace ratecheck::rates {
namespace {

constexpr std::size_t kMostCells = 32 << 20;
constexpr std::size_t kLongestQuote = 40;

// The first of these outside quotes, or a space. A comma comes last, since it may be a decimal one.
char SeparatorOf(std::string_view line) {
  std::string bare;
  bool quoted = false;
  for (const char c : line) {
    quoted = quoted != (c == '"');
    if (!quoted) bare += c;
  }
  for (const char separator : {';', '\t', ','}) {
    if (bare.find(separator) != std::string::npos) return separator;
  }
  return ' ';
}

std::vector<std::string> Cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c != separator || quoted) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  if (separator == ' ' && cells.back().empty()) cells.pop_back();
  for (std::string& cell : cells) cell = std::string(Trim(cell));
  return cells;
}

std::optional<double> Number(std::string cell, char separator) {
  if (cell.starts_with('+')) cell.erase(0, 1);
  if (constexpr std::string_view kMinus = "−"; cell.starts_with(kMinus))
    cell.replace(0, kMinus.size(), "-");
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  return ParseNumber(cell);
}

// A spreadsheet's errors begin with # too, and a row that has one must not vanish.
bool IsComment(std::string_view line) {
  constexpr std::array kErrors = {"#N/A",   "#VALUE!", "#DIV/0!", "#REF!",
                                  "#NAME?", "#NUM!",   "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(kErrors, [&](const char* error) { return line.starts_with(error); });
}

class TableReader {
 public:
  explicit TableReader(const std::string& name) : name_(name) {}

  void Add(std::string_view line, std::size_t number) {
    if (Trim(line).empty() || IsComment(Trim(line))) return;
    const bool first = width_ == 0;
    if (first && line.starts_with("sep=")) return;
    if (first) separator_ = SeparatorOf(line);
    std::vector<std::string> cells = Cells(line, separator_);
    if (std::ranges::all_of(cells, &std::string::empty)) return;
    // A separator at the end of a line opens no column.
    if (cells.back().empty() && (first || cells.size() == width_ + 1)) cells.pop_back();
    if (first && TakeHeader(cells)) return;
    const std::string where = fmt::format("{}:{}", name_, number);
    if (cells.size() != width_) {
      RejectData(where,
                 "this row has {} cells and the first has {}; is the file cut off, or is there a "
                 "title line?",
                 cells.size(), width_);
    }
    if (table_.values.size() > kMostCells)
      RejectData(where, "there are more than {} numbers; use a part of the file", kMostCells);
    for (std::size_t k = skipped_; k < width_; ++k) {
      const std::optional<double> value = Number(cells[k], separator_);
      if (!value) {
        RejectData(where,
                   "cell {} is '{}', but must be a finite number; fill it in, or remove the row or "
                   "the column. A header is one line, with no number in it",
                   k + 1, cells[k].substr(0, kLongestQuote));
      }
      table_.values.push_back(*value);
    }
  }

  NumberTable Finish() && {
    if (table_.values.empty()) RejectData(name_, "it has no row of numbers");
    table_.columns = width_ - skipped_;
    return std::move(table_);
  }

 private:
  // A first row with some numbers and some words is data with a fault, unless its numbers count the
  // columns from 0, as those of an unnamed data frame do.
  bool TakeHeader(const std::vector<std::string>& cells) {
    width_ = cells.size();
    const std::size_t unnamed = cells[0].empty() ? 1 : 0;
    std::size_t numbers = 0;
    std::size_t counting = 0;
    for (std::size_t k = unnamed; k < width_; ++k) {
      numbers += static_cast<std::size_t>(Number(cells[k], separator_).has_value());
      counting += static_cast<std::size_t>(cells[k] == std::to_string(k - unnamed));
    }
    const bool frame =
        counting == numbers && counting + 1 + unnamed >= width_ && (unnamed > 0 || counting > 2);
    if (numbers > 0 && !frame) return false;
    skipped_ = unnamed;
    table_.names.assign(cells.begin() + static_cast<std::ptrdiff_t>(unnamed), cells.end());
    return true;
  }

  const std::string& name_;
  char separator_ = ',';
  std::size_t width_ = 0;
  std::size_t skipped_ = 0;
  NumberTable table_;
};

}  // namespace

NumberTable ParseNumberTable(std::string_view content, const std::string& name) {
  if (content.find('\0') != std::string_view::npos) {
    RejectData(name, "it is neither IDX nor plain text; if it is a table, save it as CSV in UTF-8");
  }
  if (content.starts_with("\xef\xbb\xbf")) content.remove_prefix(3);
  TableReader reader(name);
  for (std::size_t number = 1; !content.empty(); ++number) {
    const std::size_t length = std::min(content.find_first_of("\r\n"), content.size());
    reader.Add(content.substr(0, length), number);
    content.remove_prefix(length);
    content.remove_prefix(content.starts_with("\r\n") ? 2
                                                      : std::min<std::size_t>(1, content.size()));
  }
  return std::move(reader).Finish();
}

}  // namespace ratecheck::rates
