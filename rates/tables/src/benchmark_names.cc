// Benchmarks keep their sizes in their names. Here those become columns.
#include <utility>

#include "formats.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

using Parts = std::vector<std::pair<std::string, std::string>>;

// BM_Sort/64/8/threads:2 has the family BM_Sort, arg 64, arg2 8 and threads 2. Without a bare
// number the first named one is arg too, and without any the number that ends the name.
Parts PartsOf(std::string_view name) {
  Parts parts = {{"family", ""}};
  const Cells pieces = Pieces(name, "/[] ");
  std::vector<std::string> family;
  std::size_t bare = 0;
  std::string first_named;
  for (const std::string_view& piece : pieces) {
    // As "64", "n:64", "n=64" or "size_64".
    auto named = R"(\A(?:(.*)[:=]|([^:=]*)[-_])(.+))"_re.Find(IsNumber(piece) ? "" : piece);
    if (named.empty()) named = {piece, "", "", piece};
    const auto [key, number] = std::pair(std::string(named[1]).append(named[2]), named[3]);
    const bool is_name = pieces.size() > 1 ? &piece == pieces.data() && !key.empty()
                                           : piece.find_first_of(":=") == kNone;
    if (!IsNumber(number) || is_name) {
      family.emplace_back(piece);
    } else if (key.empty()) {
      parts.emplace_back(++bare == 1 ? "arg" : fmt::format("arg{}", bare), number);
    } else {
      parts.emplace_back(key, number);
      // These say how a benchmark was run, and not what on.
      if (first_named.empty() && !"^(?:(?:threads|repeats|iterations)$|min_)"_re.IsIn(key))
        first_named = number;
    }
  }
  parts[0].second = Join(family, "/");
  if (const auto end = R"((.*\D)(\d+[A-Za-z]*)\z)"_re.Find(name);
      pieces.size() == 1 && !end.empty() && IsNumber(end[2]) && parts.size() == 1) {
    first_named = end[2];
    parts[0].second = end[1];
  }
  if (bare == 0 && !first_named.empty()) parts.emplace_back("arg", first_named);
  return parts;
}

}  // namespace

void AddPartsOfNames(Table& table, std::size_t column) {
  constexpr std::size_t kMostParts = 32;
  const std::size_t own = table.columns.size();
  std::vector<std::string> added;
  table.scan([&](const Row& row) {
    for (const auto& part : PartsOf(row.cells[column])) {
      if (added.size() < kMostParts && !Contains(added, part.first) &&
          !Contains(table.columns, part.first))
        added.push_back(part.first);
    }
    return true;
  });
  Rewrite(table, added, [=, parts = Parts()](std::size_t, Cells& cells) mutable {
    parts = PartsOf(cells[column]);
    for (const auto& [name, value] : parts) {
      if (Contains(added, name)) cells[own + IndexOf(added, name)] = value;
    }
  });
}

void AddMissingSettingsFromNames(Table& table, const TableHints& hints) {
  const TableHints settings{.names = hints.settings};
  const std::size_t found = CountHinted(settings, table.columns);
  if (found >= CountNames(settings) || hints.strict) return;
  constexpr std::size_t kRowsLookedAt = 20;
  std::optional<std::size_t> column;
  std::size_t rows = 0;
  table.scan([&](const Row& row) {
    for (std::size_t k = 0; k < row.cells.size() && !column; ++k) {
      if (IsNumber(row.cells[k])) continue;
      std::vector<std::string> names = Mapped(PartsOf(row.cells[k]), &Parts::value_type::first);
      if (names.size() < 2 || CountHinted(settings, names) == 0) continue;
      Append(names, table.columns);
      if (CountHinted(settings, names) > found) column = k;
    }
    return !column && ++rows < kRowsLookedAt;
  });
  if (column) AddPartsOfNames(table, *column);
}

}  // namespace ratecheck::rates
