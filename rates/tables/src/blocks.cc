// Sizes that start again begin a block, and the text above it may say that it is another curve.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "readings.h"

namespace ratecheck::rates {
namespace {

std::string WithoutDigits(std::string_view line) {
  std::string rest(line);
  std::erase_if(rest, [](char c) { return (c >= '0' && c <= '9') || IsBlank(c) || c == '-'; });
  return rest;
}

// Without the header, the `chatter` that comes within blocks too, and the numbers of seeds.
std::vector<std::string> TitlesIn(std::string_view above, const Table& table,
                                  const std::set<std::string>& chatter) {
  const std::string header = WithoutUnits(table.header);
  std::vector<std::string> titles;
  for (const std::string_view line : Pieces(above, "\n")) {
    if (chatter.contains(WithoutDigits(line)) ||
        std::ranges::is_permutation(WithoutUnits(line), header))
      continue;
    std::vector<std::string> words;
    for (const std::string_view word : Words(line)) {
      const bool is_seed = !words.empty() && NamesASeed(words.back()) && IsNumber(word);
      if (!is_seed && word.find_first_not_of("-+") != kNone)
        words.emplace_back(NamesASeed(word) ? WithoutDigits(word) : word);
    }
    if (!words.empty()) titles.push_back(Join(words, " "));
  }
  return titles;
}

// The title is the lowest line in which the blocks differ. A block without text has that above it.
void FindTitles(std::vector<Block>& blocks, const Table& table,
                const std::set<std::string>& chatter) {
  const auto lines =
      Mapped(blocks, [&](const Block& b) { return TitlesIn(b.above, table, chatter); });
  std::size_t depth = 0;
  const auto has_line = [&](const auto& own) { return own.empty() || own.size() > depth + 1; };
  const auto is_alike = [&](const auto& own) {
    return own.empty() || own.rbegin()[depth] == lines[0].rbegin()[depth];
  };
  while (!lines[0].empty() && std::ranges::all_of(lines, is_alike) &&
         std::ranges::all_of(lines, has_line))
    ++depth;
  std::string title = "none";
  for (std::size_t k = 0; k < blocks.size(); ++k)
    blocks[k].title = lines[k].empty() ? title : title = lines[k].rbegin()[depth];
}

}  // namespace

std::string_view Gaps::Above(std::size_t line) {
  const std::string_view from = rest_;
  std::string_view above;
  for (; line_ <= line; ++line_) {
    above = from.substr(0, from.size() - rest_.size());
    rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size() - 1) + 1);
  }
  return above;
}

std::vector<Block> FindBlocks(const Table& table, std::size_t x) {
  constexpr std::size_t kMostChatter = 1000;
  std::vector<Block> blocks;
  std::set<std::string> chatter;
  const auto add_chatter = [&](std::string_view text) {
    for (const std::string_view line : Pieces(chatter.size() < kMostChatter ? text : "", "\n"))
      chatter.insert(WithoutDigits(line));
  };
  // A counter may go back to a checkpoint, so only its first value begins a block.
  const bool counts = CountsProgress(table.columns[x]);
  Gaps gaps(table.text ? std::string_view(*table.text) : "");
  std::optional<double> first;
  double last = 0;
  double direction = 0;
  bool alternate = false;  // The blocks have one row each, as with a line for each method.
  table.scan([&](const Row& row) {
    const std::optional<double> size = table.Number(row, x);
    if (!size) return true;
    std::string_view above = gaps.Above(row.place);
    if (!above.empty() && "(?i)resum|restart"_re.IsIn(above)) above = "";
    const double step = *size - std::exchange(last, *size);
    if (first && direction == 0) {
      direction = step;
      alternate = alternate || (step == 0 && R"(\A\D*[[:alpha:]]\D*\z)"_re.IsIn(above));
    }
    if (!first || alternate ||
        (step * direction < 0 && (!counts || (*size - *first) * direction <= 0))) {
      const bool is_parted = above.find("\n\n") != kNone || above.starts_with('\n') ||
                             WithoutUnits(above) != WithoutUnits(table.header);
      blocks.push_back({row.place, above, !above.empty() && is_parted});
    } else {
      add_chatter(above);
    }
    first = first.value_or(*size);
    return true;
  });
  add_chatter(gaps.rest());
  if (!blocks.empty()) FindTitles(blocks, table, chatter);
  return blocks;
}

std::size_t BlockAt(const std::vector<Block>& blocks, std::size_t place) {
  return std::ranges::upper_bound(blocks.begin() + 1, blocks.end(), place, {}, &Block::place) -
         blocks.begin() - 1;
}

void AddBlockColumns(Table& table, std::size_t x, const TableHints& hints) {
  for (const std::string name : {"title", "block"}) {
    if (!IsAmong(hints.settings, name) || IsAmong(table.columns, name)) continue;
    const std::vector<Block> blocks = FindBlocks(table, x);
    if (blocks.empty()) return;
    Rewrite(table, {name}, [=, cell = std::string()](std::size_t place, Cells& cells) mutable {
      const std::size_t k = BlockAt(blocks, place);
      cells.back() = cell = name == "title" ? blocks[k].title : std::to_string(k + 1);
    });
  }
}

// Labels are at most half of such a column, begin it, and change each time. A sparse flag does not.
void RepeatLabels(Table& table, const ColumnRoles& roles) {
  const ColumnSamples samples = FirstCells(table);
  for (std::size_t k = 0; k < samples.size() && !table.label_column; ++k) {
    std::vector<std::string> labels = samples[k];
    std::erase(labels, "");
    if (roles.is_value[k] || k == roles.error || labels.size() < (k == roles.x ? 2 : 1) ||
        samples[k][0].empty() || 2 * labels.size() > samples[k].size() ||
        std::ranges::adjacent_find(labels) != labels.end())
      continue;
    Rewrite(table, {}, [k, label = std::string()](std::size_t, Cells& cells) mutable {
      cells[k] = cells[k].empty() ? label : label = cells[k];
    });
  }
}

}  // namespace ratecheck::rates
