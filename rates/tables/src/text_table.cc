#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <memory>
#include <numeric>
#include <utility>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "readings.h"
#include "text_layout.h"

namespace ratecheck::rates {
namespace {

// One pass over the body of a table, which puts each record's cells into their columns.
class BodyScan {
 public:
  BodyScan(const TextLayout& layout, const std::string& name, const TableHints& hints)
      : layout_(layout),
        name_(name),
        hints_(hints),
        reader_(layout.body, layout.separator, name, layout.body_line),
        column_of_(layout.names.size()),
        row_(layout.names.size()) {
    std::iota(column_of_.begin(), column_of_.end(), 0);
    for (std::size_t k = 0; k < layout.names.size(); ++k) {
      if (layout.names[k].empty()) continue;
      columns_[Normalized(layout.names[k])] = k;
      columns_.emplace(WithoutUnits(layout.names[k]), k);
    }
  }

  Notes Run(const RowVisitor& visit) {
    bool more = true;
    for (std::size_t next = 0; more && reader_.Next(); next = reader_.next_line()) {
      after_blank_ = after_blank_ || (rows_ > 0 && !hints_.strict && reader_.line() > next);
      if (reader_.text() == layout_.header) {
        FollowHeader(layout_.names);
      } else if (reader_.is_comment()) {
        TakeHeader(reader_.cells());
      } else if (Arrange()) {
        more = visit({reader_.line(), row_});
        ++rows_;
        begins_block_ = after_blank_ = false;
        other_width_ = 0;
      }
    }
    if (more && 2 * numbered_prose_ < rows_ && !doubtful_line_.empty())
      throw BadData(doubtful_line_);
    Notes notes;
    if (layout_.lines_above > 0)
      notes.push_back(fmt::format("Lines skipped above the table: {}.", layout_.lines_above));
    headers_.Report("Further headers, whose blocks were all read as one table", notes);
    others_.Report("Rows of another table skipped", notes);
    prose_.Report("Lines of text skipped", notes);
    short_.Report("Short rows, whose last cells were taken as empty", notes);
    cut_off_.Report("A last row that is cut off was skipped", notes);
    return notes;
  }

 private:
  [[nodiscard]] std::string Where() const { return fmt::format("{}:{}", name_, reader_.line()); }

  // Files that were joined repeat their header, and may order their columns differently.
  template <typename Names>
  void FollowHeader(const Names& names) {
    begins_block_ = true;
    after_blank_ = false;
    const bool is_realigned = reader_.text() != layout_.header;
    name_extents_ = is_realigned ? reader_.Extents() : layout_.name_extents;
    field_extents_ = is_realigned ? std::vector<Extent>() : layout_.field_extents;
    column_of_.clear();
    for (const auto& name : names) {
      auto column = columns_.find(Normalized(name));
      if (column == columns_.end()) column = columns_.find(WithoutUnits(name));
      const std::size_t place = column_of_.size();
      const bool stays = place < row_.size() && layout_.names[place] == name;
      const std::size_t moved = column == columns_.end() ? kNone : column->second;
      column_of_.push_back(stays ? place : moved);
      if (column_of_.back() == kNone && place < row_.size() &&
          MayBeOtherUnit(name, layout_.names[place]))
        RejectData(Where(),
                   "'{}' heads these rows and '{}' those above; give them one unit, or name one "
                   "heading in full",
                   Excerpt(name), Excerpt(layout_.names[place]));
    }
    // Without a column that is wanted, it heads another table.
    is_other_ = false;
    for (std::size_t k = 0; k < row_.size() && !hints_.strict; ++k) {
      if (CountNames(hints_) == 0 || CountHinted(hints_, {layout_.names[k]}) > 0)
        is_other_ = is_other_ || !Contains(column_of_, k);
    }
    if (!is_other_) headers_.Add(reader_.line());
  }

  // As "time (ticks)" and "time (beats)", unless the first was asked for as it stands.
  [[nodiscard]] bool MayBeOtherUnit(std::string_view name, const std::string& first) const {
    const auto stem = R"(\A[^(\[]+[(\[])"_re.Find(first);
    return !stem.empty() && name.starts_with(stem[0]) && !IsAmong(hints_.names, first);
  }

  // False if the line is no header. One with other names has the first word and the length of the
  // table's own, or is parted from its rows by a blank line and cannot be a title.
  bool TakeHeader(std::span<const std::string_view> cells) {
    if (cells.empty() || std::ranges::any_of(cells, IsNumber)) return false;
    const std::string own = WithoutUnits(layout_.header);
    const std::string line = WithoutUnits(reader_.text());
    const auto is_name = [&](std::string_view cell) { return columns_.contains(Normalized(cell)); };
    const auto names = static_cast<std::size_t>(std::ranges::count_if(cells, is_name));
    const bool is_alike = !own.empty() && line.starts_with(own.substr(0, own.find(' ') + 1)) &&
                          own.find(' ') != kNone &&
                          std::ranges::count(line, ' ') == std::ranges::count(own, ' ') &&
                          reader_.is_comment() == Trim(layout_.header).starts_with('#');
    const bool stands_apart =
        after_blank_ && !IsAligned(layout_.separator) && std::ranges::all_of(cells, IsWord);
    bool heads = cells.size() == column_of_.size() ? names > 0 || stands_apart
                                                   : names > 1 && 2 * names > cells.size();
    if (reader_.is_comment()) heads = names > 1 && names == cells.size();
    if (line == own && !own.empty()) {
      FollowHeader(layout_.names);
    } else if (heads || is_alike) {
      FollowHeader(cells);
    } else {
      if (after_blank_ || (cells.size() > 1 && !IsAligned(layout_.separator)))
        other_width_ = cells.size();
      return false;
    }
    return true;
  }

  // False if the record is no row.
  bool Arrange() {
    std::span<const std::string_view> cells = WithoutComment(reader_.cells());
    while (cells.size() > column_of_.size() && cells.back().empty())
      cells = cells.first(cells.size() - 1);
    const bool starts_as_row =
        layout_.first_numeric < cells.size() && IsNumber(cells[layout_.first_numeric]);
    if (!starts_as_row && TakeHeader(cells)) return false;
    if (is_other_) return Skip(others_);
    std::ranges::fill(row_, std::string_view());
    if (!hints_.strict && IsDiagnostic(cells, starts_as_row)) return Skip(prose_);
    if (cells.size() != column_of_.size()) {
      if (hints_.strict) RejectWidth(cells.size());
      if (cells.size() == other_width_) return Skip(others_);
      if (cells.size() < column_of_.size() &&
          (PlaceUnder(name_extents_, cells) || PlaceUnder(field_extents_, cells) ||
           PlaceWithoutOrders(cells)))
        return true;
      if (!starts_as_row && !MayBeRow(cells)) return Skip(prose_);
      if (!AcceptShortRow(cells.size())) return false;
    }
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (column_of_[k] != kNone) row_[column_of_[k]] = cells[k];
    }
    return true;
  }

  // As "CG converged in 11 iterations, residual 3e-11", or "Iterations: 11".
  bool IsDiagnostic(std::span<const std::string_view> cells, bool starts_as_row) {
    const bool fits = cells.size() == column_of_.size();
    if (fits && starts_as_row &&
        (!IsAligned(layout_.separator) || cells.size() < 3 || !IsWord(cells[1])))
      return false;
    if (!IsAligned(layout_.separator)) {
      return std::ranges::none_of(cells, IsNumber) && std::ranges::count(reader_.text(), ' ') > 2 &&
             reader_.text().find_first_of("0123456789") != kNone && layout_.text_fields == 0;
    }
    if (!fits && NamesASummary(cells[0])) return true;
    const auto words = static_cast<std::size_t>(std::ranges::count_if(cells, IsWord));
    if (words <= layout_.text_fields) return false;
    // A label of several words, or a remark after a whole row, leaves the numbers side by side.
    const auto numbers = std::ranges::find_if(cells, IsNumber);
    const auto together = std::find_if(numbers, cells.end(), IsWord) - numbers;
    const bool has_row = std::cmp_greater_equal(
        together + layout_.text_fields,
        layout_.main_fields.empty() ? row_.size() : layout_.main_fields.size());
    if (has_row && (starts_as_row || layout_.text_fields > 0)) return false;
    if (!starts_as_row) return !fits || words > layout_.text_fields + 1 || cells[0].ends_with(':');
    if (words < layout_.text_fields + 2) return false;
    // "25 iterations were needed" comes with most rows, and "0.01 did not converge" must be seen.
    ++numbered_prose_;
    if (doubtful_line_.empty())
      doubtful_line_ = fmt::format(
          "{}: this row begins with a number and goes on in words; if its run "
          "failed, mend that, and otherwise remove the line",
          Where());
    return true;
  }

  // The first row has no row above to take its orders from.
  bool PlaceWithoutOrders(std::span<const std::string_view> cells) {
    if (!begins_block_ || cells.size() != layout_.main_fields.size()) return false;
    for (std::size_t k = 0; k < cells.size(); ++k) row_[layout_.main_fields[k]] = cells[k];
    return true;
  }

  // False for a last row that is cut off. Throws unless the missing cells must be the last ones.
  bool AcceptShortRow(std::size_t width) {
    const bool follows_aligned_rows = IsAligned(layout_.separator) && rows_ > 0;
    if (width > column_of_.size() || HasGap() || (follows_aligned_rows && !reader_.rest().empty()))
      RejectWidth(width);
    if (reader_.ends_without_newline() || follows_aligned_rows) return Skip(cut_off_);
    short_.Add(reader_.line());
    return true;
  }

  // Where single spaces part the cells, two stand around an empty one, which need not be the last.
  [[nodiscard]] bool HasGap() const {
    const auto has_two = [](std::string_view line) { return Trim(line).find("  ") != kNone; };
    return layout_.separator == kBlanks && !layout_.header.empty() && !has_two(layout_.header) &&
           has_two(reader_.text());
  }

  bool Skip(LineTally& tally) const {
    tally.Add(reader_.line());
    return false;
  }

  // A row whose label holds a separator has its numbers further on, and must not pass for text. The
  // report that closes a solver's output may.
  [[nodiscard]] bool MayBeRow(std::span<const std::string_view> cells) const {
    if (after_blank_ && layout_.first_numeric == 0 && !cells.empty() && IsWord(cells[0]))
      return false;
    return std::ranges::count_if(cells, IsNumber) > 1 && IsNumber(cells.back());
  }

  std::span<const std::string_view> WithoutComment(std::span<const std::string_view> cells) {
    if (reader_.text().find(" #") == kNone) return cells;
    for (std::size_t k = 1; k < cells.size(); ++k) {
      if (IsAligned(layout_.separator) && (cells[k] == "#" || cells[k].starts_with("# ")))
        return cells.first(k);
      const std::string_view before = Trim(cells[k].substr(0, cells[k].find(" #")));
      if (before.size() == cells[k].size() || !IsNumber(before) || k + 1 < column_of_.size())
        continue;
      uncommented_.assign(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(k));
      uncommented_.push_back(before);
      return uncommented_;
    }
    return cells;
  }

  // In an aligned table only their places show which cells are empty.
  bool PlaceUnder(const std::vector<Extent>& names, std::span<const std::string_view> cells) {
    if (names.size() != row_.size() || column_of_.size() != row_.size() ||
        std::ranges::count_if(cells, IsNumber) == 0)
      return false;
    const std::vector<Extent> extents = reader_.Extents();
    // Single spaces line up by chance.
    if (reader_.text().find("  ") == kNone) return false;
    std::vector<std::size_t> columns;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const auto name = std::ranges::upper_bound(names, extents[k].begin, {}, &Extent::end);
      const auto column = static_cast<std::size_t>(name - names.begin());
      const bool under_one = name != names.end() && name->begin < extents[k].end &&
                             (name + 1 == names.end() || (name + 1)->begin >= extents[k].end);
      if (!under_one || (k > 0 && column == columns.back()) || column_of_.at(column) != column)
        return false;
      columns.push_back(column);
    }
    for (std::size_t k = 0; k < cells.size(); ++k) row_[columns[k]] = cells[k];
    return true;
  }

  [[noreturn]] void RejectWidth(std::size_t cells) const {
    const char* fix = "put cells that hold the separator in quotes, or name every column";
    if (layout_.separator == ',')
      fix = "put cells that hold a comma in quotes, or use semicolons between cells";
    if (cells <= column_of_.size())
      fix = "is the file cut off? Fill in the missing cells, with - where there is no value";
    RejectData(Where(), "this row has {} cells and the table has {} columns; {}{}", cells,
               column_of_.size(), fix,
               layout_.separator == kBlanks
                   ? ". If a name or a cell holds a space, as in 1 000, put two between cells"
                   : "");
  }

  const TextLayout& layout_;
  const std::string& name_;
  const TableHints& hints_;
  RecordReader reader_;
  std::map<std::string, std::size_t> columns_;  // By normalized name.
  std::vector<std::size_t> column_of_;          // For each cell of a record.
  Cells row_;
  Cells uncommented_;
  std::size_t rows_ = 0;
  bool begins_block_ = true;
  bool after_blank_ = false;  // A blank line has come since the last row.
  std::vector<Extent> name_extents_ = layout_.name_extents;
  std::vector<Extent> field_extents_ = layout_.field_extents;
  bool is_other_ = false;        // The last header was that of another table.
  std::size_t other_width_ = 0;  // Of a line of words since the last row, which may head a table.
  std::size_t numbered_prose_ = 0;
  std::string doubtful_line_;
  LineTally headers_;
  LineTally others_;
  LineTally prose_;
  LineTally short_;
  LineTally cut_off_;
};

[[noreturn]] void RejectShapeless(std::string_view text, const std::string& name, bool strict) {
  RecordReader reader(text, ',', name);
  if (!reader.Next()) RejectData(name, "it is empty");
  throw BadData(
      name,
      fmt::format("it has no row of numbers{}, split by commas, "
                  "semicolons, tabs, bars or spaces; line {} is '{}'{}",
                  strict ? "" : " in two or more columns", reader.line(), Excerpt(reader.text()),
                  strict ? "" : ". For a single column, count the rows"),
      std::vector<Option>(strict ? 0 : 1, {"x", "@row"}));
}

}  // namespace

Table ParseTextTable(std::string text, const std::string& name, const TableHints& hints) {
  const auto kept = std::make_shared<const std::string>(std::move(text));
  const std::optional<TextLayout> found = FindLayout(*kept, name, hints);
  const std::size_t in_header = found ? found->hinted : 0;
  if (!hints.strict && (!found || in_header < CountNames(hints))) {
    const LogSigns signs = LookForLog(*kept, name, hints);
    if (signs.hinted > in_header || (!found && signs.names > 1))
      return ParseLogTable(kept, name, hints, signs);
    // reprex and knitr print every line of output as a comment.
    std::string uncommented = '\n' + *kept;
    for (const char* marker : {"\n#> ", "\n## "}) boost::replace_all(uncommented, marker, "\n");
    if (uncommented.size() + 6 < kept->size())
      return ParseTextTable(uncommented.substr(1), name, hints);
  }
  if (!found && hints.strict && !hints.single_column) {
    TableHints of_one_column = hints;
    of_one_column.single_column = true;
    return ParseTextTable(*kept, name, of_one_column);
  }
  if (!found) RejectShapeless(*kept, name, hints.strict);
  const TextLayout& layout = *found;
  // Nothing would tell a title and a header from a header and a faulty first number.
  if (hints.strict && hints.single_column && layout.lines_above > 0)
    RejectData(name, "'{}' is no number; a single column may have only its name above it",
               Excerpt(layout.header));
  return {.name = name,
          .columns = layout.names,
          .why_unnamed = layout.why_unnamed,
          .has_semicolons = layout.separator == ';',
          .text = kept,
          .header = layout.header,
          .scan = [kept, layout, name, hints](const RowVisitor& visit) {
            return BodyScan(layout, name, hints).Run(visit);
          }};
}

}  // namespace ratecheck::rates
