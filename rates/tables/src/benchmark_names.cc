// Benchmarks keep their sizes in their names. Here those become columns.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats.h"
#include "ratecheck/input/text.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

using Parts = std::vector<std::pair<std::string, std::string>>;

// As "n:64", "n=64", "size_64" or "Sort64". The name is empty for a bare number.
std::pair<std::string_view, std::string_view> NameAndNumber(std::string_view part) {
  if (IsNumber(part)) return {"", part};
  std::size_t start = part.find_last_of(":=") + 1;
  if (start == 0) start = part.find_last_of("_-") + 1;
  if (start == 0 || !IsNumber(part.substr(start))) return {part, ""};
  return {part.substr(0, start - 1), part.substr(start)};
}

// How a benchmark was run, and not what on.
bool IsRunOption(std::string_view name) {
  return name == "threads" || name == "repeats" || name == "iterations" || name.starts_with("min_");
}

// BM_Sort/64/8/threads:2 has the family BM_Sort, arg 64, arg2 8 and threads 2. Without a bare
// number the first named one is arg too, and without any the number that ends the name.
Parts PartsOf(std::string_view name) {
  Parts parts = {{"family", ""}};
  std::vector<std::string_view> pieces;
  while (!name.empty()) {
    pieces.push_back(name.substr(0, name.find_first_of("/[]")));
    name.remove_prefix(std::min(pieces.back().size() + 1, name.size()));
  }
  std::size_t bare = 0;
  std::string first_named;
  for (const std::string_view& piece : pieces) {
    const auto [key, number] = NameAndNumber(piece);
    const bool begins_name = &piece == pieces.data() && pieces.size() > 1 && !key.empty();
    if (number.empty() || begins_name ||
        (pieces.size() == 1 && piece.find_first_of(":=") == kNone)) {
      parts[0].second += fmt::format("{}{}", parts[0].second.empty() ? "" : "/", piece);
    } else if (key.empty()) {
      parts.emplace_back(++bare == 1 ? "arg" : fmt::format("arg{}", bare), number);
    } else {
      parts.emplace_back(key, number);
      if (first_named.empty() && !IsRunOption(key)) first_named = number;
    }
  }
  std::string& family = parts[0].second;
  if (const std::size_t digits =
          family.find_last_not_of("0123456789", family.find_last_of("0123456789")) + 1;
      pieces.size() == 1 && digits > 0 && IsNumber(family.substr(digits))) {
    first_named = family.substr(digits);
    family.resize(digits);
  }
  if (bare == 0 && !first_named.empty()) parts.emplace_back("arg", first_named);
  return parts;
}

}  // namespace

Table WithPartsOfNames(Table table, std::size_t column) {
  constexpr std::size_t kMostParts = 32;
  const std::size_t own = table.columns.size();
  std::vector<std::string> added;
  table.scan([&](const Row& row) {
    for (const auto& part : PartsOf(row.cells[column])) {
      if (added.size() < kMostParts &&
          std::ranges::count(added, part.first) + std::ranges::count(table.columns, part.first) ==
              0)
        added.push_back(part.first);
    }
    return true;
  });
  Append(table.columns, added);
  table.scan = [scan = table.scan, added, own, column](const RowVisitor& visit) {
    return scan([&](const Row& row) {
      std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
      cells.resize(own + added.size());
      const Parts parts = PartsOf(row.cells[column]);
      for (const auto& [name, value] : parts) {
        const auto found = std::ranges::find(added, name);
        if (found != added.end()) cells[own + (found - added.begin())] = value;
      }
      return visit({row.place, cells});
    });
  };
  return table;
}

Table WithMissingSettingsFromNames(Table table, const TableHints& hints) {
  const TableHints settings{.names = hints.settings};
  const std::size_t found = CountHinted(settings, table.columns);
  if (found >= CountNames(settings) || hints.strict) return table;
  constexpr std::size_t kRowsLookedAt = 20;
  std::optional<std::size_t> column;
  std::size_t rows = 0;
  table.scan([&](const Row& row) {
    for (std::size_t k = 0; k < row.cells.size() && !column; ++k) {
      if (IsNumber(row.cells[k])) continue;
      std::vector<std::string> names;
      for (const auto& part : PartsOf(row.cells[k])) names.push_back(part.first);
      if (names.size() < 2 || CountHinted(settings, names) == 0) continue;
      Append(names, table.columns);
      if (CountHinted(settings, names) > found) column = k;
    }
    return !column && ++rows < kRowsLookedAt;
  });
  return column ? WithPartsOfNames(std::move(table), *column) : table;
}

}  // namespace ratecheck::rates
