// What go test -bench, criterion and cargo bench print: a line for each benchmark, without a
// header.
#include <fmt/format.h>

#include <algorithm>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "records.h"

namespace ratecheck::rates {
namespace {

using Words = std::span<const std::string_view>;
using Measured = std::vector<std::pair<std::string_view, std::string>>;

// BenchmarkScan/n=100-8  959522  1240 ns/op  16 B/op. The last number of the name counts
// processors.
Measured OfGo(Words words) {
  if (words.size() < 4 || !words[0].starts_with("Benchmark") || !PlainNumber(words[1]) ||
      !Contains(words, "ns/op"))
    return {};
  Measured values = {{"name", std::string(words[0])}, {"iterations", std::string(words[1])}};
  for (std::size_t k = 2; k + 1 < words.size(); k += 2) values.emplace_back(words[k + 1], words[k]);
  return values;
}

// sort/100  time:  [1.20 µs 1.24 µs 1.29 µs]. A long name stands on the line above.
Measured OfCriterion(Words words, std::string_view line, std::string_view above) {
  constexpr std::ptrdiff_t kWords = 7;
  const auto time = std::ranges::find(words, "time:");
  if (words.end() - time != kWords || !time[1].starts_with('[') || !line.ends_with("s]")) return {};
  const std::string_view name = Trim(line.substr(0, line.rfind("time:")));
  return {{"name", std::string(name.empty() ? Trim(above) : name)},
          {"time", time[4] == "ps" ? fmt::format("{}e-3 ns", time[3])
                                   : fmt::format("{} {}", time[3], time[4])}};
}

// test sort/100 ... bench:  1,240 ns/iter (+/- 31)
Measured OfCargo(Words words) {
  const auto unit = std::ranges::find(words, "ns/iter");
  if (unit == words.end() || unit - words.begin() < 5 || words[0] != "test") return {};
  std::string time(unit[-1]);
  std::erase(time, ',');
  return {{"name", std::string(words[1])}, {"ns/iter", time}};
}

// Go leaves the count of processors out if it is 1, so it is one only if all names end alike.
void DropProcessors(Sheet& sheet) {
  std::deque<Sheet::Cell>& names = sheet.ColumnFor("name").cells;
  const std::string_view first = sheet.Text(names[0]);
  const std::string_view ending = first.substr(std::min(first.rfind('-'), first.size()));
  const auto ends_so = [&](const Sheet::Cell& name) { return sheet.Text(name).ends_with(ending); };
  if (!PlainNumber(ending) || !std::ranges::all_of(names, ends_so)) return;
  for (Sheet::Cell& name : names) name.length -= static_cast<std::uint32_t>(ending.size());
}

}  // namespace

std::optional<Table> ParseBenchmarkText(std::string_view text, const std::string& name) {
  constexpr std::size_t kSampledBytes = 1 << 18;
  const auto shows = [&](const char* sign) {
    return text.substr(0, kSampledBytes).find(sign) != kNone;
  };
  if (!shows(" ns/op") && !shows(" ns/iter") && !shows("time:   [")) return std::nullopt;
  Sheet sheet;
  std::string_view above;
  std::string failed;
  for (RecordReader reader(text, kBlanks, name); reader.Next(); above = reader.text()) {
    const std::string_view line = Trim(reader.text());
    if (line.starts_with("--- FAIL: Benchmark") && failed.empty())
      failed = fmt::format("{}:{}", name, reader.line());
    for (const Measured& values : {OfGo(reader.cells()), OfCriterion(reader.cells(), line, above),
                                   OfCargo(reader.cells())}) {
      for (const auto& [column, value] : values)
        sheet.Add(sheet.ColumnFor(std::string(column)),
                  static_cast<std::uint32_t>(reader.line() - 1), value);
    }
  }
  if (sheet.cells == 0 || sheet.ColumnFor("name").cells.empty()) return std::nullopt;
  if (!failed.empty()) RejectData(failed, "this benchmark failed; mend it, or remove this line");
  if (sheet.column_by_name.contains("ns/op")) DropProcessors(sheet);
  Table table{.name = name, .columns = sheet.Names()};
  table.scan = ScanOf(std::move(sheet), 0, {}, name);
  return WithPartsOfNames(std::move(table), 0);
}

}  // namespace ratecheck::rates
