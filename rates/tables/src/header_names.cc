#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "ratecheck/verify/lists.h"
#include "text_layout.h"

namespace ratecheck::rates {
namespace {

// For rows that have more fields than the header has names: the field of each name, if that is
// certain.
std::vector<std::size_t> NamedFields(const Record& header, SampledRows rows, char separator) {
  const std::size_t width = rows[0]->cells.size();
  const auto fields_where = [&](auto is_named) {
    std::vector<std::size_t> fields;
    for (std::size_t k = 0; k < width; ++k) {
      if (is_named(k)) fields.push_back(k);
    }
    return fields.size() == header.cells.size() ? fields : std::vector<std::size_t>();
  };
  // R gives the row names no heading. They are quoted, or count the rows. Blanks and commas may
  // have split a cell instead.
  const bool splits_none = separator == '\t' || separator == ';' ||
                           (separator == ',' && rows[0]->text.find('.') != kNone);
  const auto has_row_name = [&, count = 0](const Record* row) mutable {
    return row->text.starts_with('"') ||
           (splits_none && (row->cells[0] == std::to_string(++count) || IsWord(row->cells[0])));
  };
  if (width == header.cells.size() + 1 && std::ranges::all_of(rows, has_row_name))
    return fields_where([](std::size_t k) { return k > 0; });
  if (!IsAligned(separator)) return {};
  // deal.II puts the rates under the heading of their error, and a dash where there is none yet.
  std::vector<std::size_t> fields = fields_where([&](std::size_t k) {
    return std::ranges::none_of(rows, [&](const Record* row) { return row->cells[k] == "-"; });
  });
  // Single spaces line up by chance.
  const auto is_padded = [](const Record* r) { return r->text.find("  ") != kNone; };
  const bool padded = is_padded(&header) || std::ranges::any_of(rows, is_padded);
  for (const auto edge : {&Extent::end, &Extent::begin}) {
    if (!fields.empty() || !padded) break;
    fields = fields_where([&](std::size_t k) {
      const std::size_t place = rows[0]->extents[k].*edge;
      return std::ranges::binary_search(header.extents, place, {}, edge) &&
             std::ranges::all_of(rows,
                                 [&](const Record* r) { return r->extents[k].*edge == place; });
    });
  }
  return fields;
}

// A name that was asked for, or one like it, as "u L2 error" is beside "u H1 error".
bool IsAskedFor(std::span<const std::string> words, const TableHints& hints) {
  const std::string plain = Normalized(Join({words.begin(), words.end()}, " "));
  return std::ranges::any_of(hints.names, [&](const std::string& hint) {
    const std::string asked = Normalized(hint);
    return asked == plain || (words.size() == 3 && std::ranges::count(asked, ' ') == 2 &&
                              asked.starts_with(Normalized(words.front()) + ' ') &&
                              asked.ends_with(' ' + Normalized(words.back())));
  });
}

struct Phrase {
  std::string text;
  bool may_go_on = false;  // From the phrase before it, as "error" does from "L2".
  bool is_asked_for = false;
};

std::vector<Phrase> PhrasesOf(std::span<const std::string> words, const TableHints& hints) {
  constexpr std::size_t kMostWords = 4;
  std::vector<Phrase> phrases;
  for (std::size_t k = 0, taken = 1; k < words.size(); k += taken) {
    taken = std::min(kMostWords, words.size() - k);
    while (taken > 1 && !IsAskedFor(words.subspan(k, taken), hints)) --taken;
    const std::string plain = Normalized(words[k]);
    const bool may_end = k > 1 && !EndsAHeading(words[k - 1]) && !phrases.back().is_asked_for &&
                         (plain == "rate" || plain == "order" || plain == "time");
    phrases.push_back({fmt::format("{}", fmt::join(words.subspan(k, taken), " ")),
                       taken == 1 && k > 1 && (EndsAHeading(words[k]) || may_end),
                       IsAskedFor(words.subspan(k, taken), hints)});
  }
  return phrases;
}

// Makes `count` headings of words that single spaces part. Empty if that cannot be done, or if it
// can be done in ways that give a wanted name different places.
std::vector<std::string> JoinedWords(const std::vector<std::string>& words, std::size_t count,
                                     const TableHints& hints) {
  const std::vector<Phrase> phrases = PhrasesOf(words, hints);
  const auto possible =
      static_cast<std::size_t>(std::ranges::count(phrases, true, &Phrase::may_go_on));
  if (phrases.size() < count || phrases.size() - count > possible) return {};
  const std::size_t joins = phrases.size() - count;
  const bool has_choice = joins > 0 && joins < possible;
  std::vector<std::string> headings;
  std::size_t passed = 0;
  for (const Phrase& phrase : phrases) {
    if (phrase.may_go_on && passed++ < joins) {
      headings.back() += ' ' + phrase.text;
    } else {
      headings.push_back(phrase.text);
    }
    if (has_choice && phrase.is_asked_for && passed > 0 && passed < possible) return {};
  }
  if (has_choice && CountHinted(hints, headings) < std::max<std::size_t>(CountNames(hints), 1))
    return {};
  return headings;
}

// There is a word for each field, and none above a companion goes on from the word before it.
bool FitsAsItIs(const std::vector<std::string>& words, const std::vector<bool>& companions,
                const TableHints& hints) {
  if (words.size() != companions.size()) return false;
  for (std::size_t k = 1; k < words.size(); ++k) {
    if (companions[k] &&
        (EndsAHeading(words[k]) || CountHinted(hints, {words[k - 1] + ' ' + words[k]}) > 0))
      return false;
  }
  return true;
}

// Gives the headings to the fields that are left once the companions, or just the signs ±, are set
// aside. Returns false, and changes nothing, if their numbers do not agree.
bool NameAroundCompanions(const Record& header, SampledRows rows, const TableHints& hints,
                          TextLayout& layout) {
  const std::vector<bool> companions = FindCompanions(rows);
  const std::size_t width = companions.size();
  std::vector<std::size_t> unsigned_fields;
  std::vector<std::size_t> main;
  for (std::size_t k = 0; k < width; ++k) {
    if (!IsPlusMinus(rows.back()->cells[k])) unsigned_fields.push_back(k);
    if (!companions[k]) main.push_back(k);
  }
  if (main.size() < width) layout.main_fields = main;
  if (FitsAsItIs(header.cells, companions, hints)) return false;
  const std::vector<Record> wide = Sample(header.text, kWideBlanks, "");
  for (const std::vector<std::string>& headings :
       {wide.empty() || header.is_comment ? header.cells : wide[0].cells, header.cells,
        JoinedWords(header.cells, main.size(), hints),
        JoinedWords(header.cells, unsigned_fields.size(), hints)}) {
    const std::vector<std::size_t>& fields =
        headings.size() == main.size() ? main : unsigned_fields;
    if (headings.size() != fields.size() || (fields.size() == width && headings == header.cells))
      continue;
    layout.names.assign(width, "");
    for (std::size_t k = 0; k < fields.size(); ++k) layout.names[fields[k]] = headings[k];
    if (fields.size() == width && !wide.empty() && headings == wide[0].cells)
      layout.name_extents = wide[0].extents;
    return true;
  }
  return false;
}

// A cell for each field, in an aligned table by its place. Empty if that is not clear.
std::vector<std::string> CellsByField(const Record& line, const TextLayout& layout,
                                      std::size_t width) {
  if (!IsAligned(layout.separator))
    return line.cells.size() == width ? line.cells : std::vector<std::string>();
  const std::vector<Extent>& fields = layout.field_extents;
  if (fields.empty()) return {};
  std::vector<std::string> cells(width);
  std::size_t field = 0;
  for (std::size_t k = 0; k < line.cells.size(); ++k, ++field) {
    const auto [begin, end] = line.extents[k];
    while (field < width && fields[field].end <= begin) ++field;
    if (field == width || fields[field].begin >= end ||
        (field + 1 < width && fields[field + 1].begin < end))
      return {};
    cells[field] = line.cells[k];
  }
  return cells;
}

}  // namespace

bool EndsAHeading(const std::string& word) {
  return R"((?i)\A(?:[(\[]|[-_#]*(?:err|norm|resid)))"_re.IsIn(word);
}

bool NameColumns(const Record& header, SampledRows rows, const TableHints& hints,
                 TextLayout& layout) {
  if (IsAligned(layout.separator) && header.numbers == 0 &&
      NameAroundCompanions(header, rows, hints, layout))
    return true;
  const std::size_t width = rows[0]->cells.size();
  layout.names = header.cells;
  layout.name_extents = header.extents;
  while (layout.names.size() > width && layout.names.back().empty()) layout.names.pop_back();
  if (layout.separator == kBlanks && layout.names.size() > width) {
    const std::vector<Record> wide = Sample(header.text, kWideBlanks, "");
    if (!wide.empty() && wide[0].cells.size() >= width) {
      layout.names = wide[0].cells;
      layout.name_extents = wide[0].extents;
    }
  }
  for (std::string& name : layout.names) {
    if (IsAligned(layout.separator) && name.ends_with(',')) name.pop_back();
  }
  if (layout.names.size() >= width) return layout.names.size() == width;
  if (std::ranges::all_of(rows, [](const Record* row) { return row->cells.back().empty(); }))
    return true;

  const std::vector<std::size_t> fields = NamedFields(header, rows, layout.separator);
  if (fields.empty() && !IsAligned(layout.separator)) return false;
  layout.name_extents.clear();
  layout.names.assign(width, "");
  for (std::size_t k = 0; k < fields.size(); ++k) layout.names[fields[k]] = header.cells[k];
  if (!fields.empty()) return true;
  layout.why_unnamed = fmt::format(
      "the header on line {} has {} names for {} fields, and it is unclear which they belong to",
      header.line, header.cells.size(), width);
  return false;
}

std::vector<Extent> FieldExtents(SampledRows rows) {
  std::vector<Extent> fields = rows[0]->extents;
  for (const Record* row : rows) {
    for (std::size_t k = 0; k < fields.size(); ++k)
      fields[k] = {std::min(fields[k].begin, row->extents[k].begin),
                   std::max(fields[k].end, row->extents[k].end)};
  }
  const auto overlap = [](const Extent& left, const Extent& right) {
    return left.end >= right.begin;
  };
  return std::ranges::adjacent_find(fields, overlap) == fields.end() ? fields
                                                                     : std::vector<Extent>();
}

void NameStackedColumns(std::span<const Record> lines, TextLayout& layout, std::size_t width) {
  std::vector<std::string> names;
  std::vector<std::string> cells;
  for (const Record& line : lines) {
    cells = CellsByField(line, layout, width);
    if (cells.empty()) return;
    names.resize(cells.size());
    std::string above;  // A heading spans the empty cells to its right.
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (!names[k].empty()) above = names[k];
      if (!cells[k].empty()) names[k] = above.empty() ? cells[k] : above + '.' + cells[k];
    }
  }
  // pandas names the index on a last line of its own, and what stands above that is no part of it.
  const auto index_end = std::ranges::find(cells, "");
  if (std::count(index_end, cells.end(), "") == cells.end() - index_end && index_end != cells.end())
    std::copy(cells.begin(), index_end, names.begin());
  layout.names = names;
}

}  // namespace ratecheck::rates
