// What go test -bench, criterion, cargo bench and Catch2 print.

#include <algorithm>

#include "formats.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/pattern.h"
#include "ratecheck/input/text.h"
#include "records.h"

namespace ratecheck::rates {
namespace {

using Measured = std::vector<std::pair<std::string_view, std::string_view>>;

// The name and the values of the result that ends the last of two lines, if there is one.
Measured ResultIn(std::string_view lines, const Cells& words) {
  // BenchmarkScan/n=100-8  959522  1240 ns/op  16 B/op
  if (R"(^Benchmark\S*[ \t]+\d+[ \t].* ns/op.*\z)"_re.IsIn(lines)) {
    Measured values = {{"name", words[0]}, {"iterations", words[1]}};
    for (std::size_t k = 2; k + 1 < words.size(); k += 2)
      values.emplace_back(words[k + 1], words[k]);
    return values;
  }
  // criterion: sort/100  time:  [1.20 µs 1.24 µs 1.29 µs]. A long name stands on the line above.
  if (const auto g = R"(^ *(\S.*?)\s+time: +\[\S+ \S+ (\S+ \S+) \S+ \S*s\] *\z)"_re.Find(lines);
      !g.empty())
    return {{"name", g[1]}, {"time", g[2]}};
  // test sort/100 ... bench:  1,240 ns/iter (+/- 31)
  if (const auto g = R"(^test (\S+) .* (\S+) ns/iter.*\z)"_re.Find(lines); !g.empty())
    return {{"name", g[1]}, {"ns/iter", g[2]}};
  // Catch2 has the name and three values on one line, and the mean with its bounds on the next.
  const auto g =
      R"(^(\S.*?) +\d+ +\d+ +\S+ \S+ *\n +(\S+ \S+) +(\S+ \S+) +(\S+ \S+) *\z)"_re.Find(lines);
  if (g.empty()) return {};
  return {{"name", g[1]}, {"mean", g[2]}, {"low mean", g[3]}, {"high mean", g[4]}};
}

// Go ends a name with the count of processors, unless that is 1. So the 100 of Scan/size-100 is
// the size, unless all names end so.
void SplitOffProcessors(Sheet& sheet) {
  std::deque<Sheet::Cell>& names = sheet.ColumnFor("name").cells;
  const auto ending = [&](const Sheet::Cell& name) {
    return std::string(sheet.Text(name).substr(sheet.Text(name).rfind('-') + 1));
  };
  const bool all_alike = std::ranges::count(names, ending(names[0]), ending) == std::ssize(names);
  for (Sheet::Cell& name : names) {
    const std::string count = ending(name);
    const std::string_view rest = sheet.Text(name).substr(0, name.length - count.size());
    const bool is_count =
        PlainNumber(count) && (all_alike || rest.find('/') == kNone ||
                               rest.find_first_of("0123456789", rest.find('/')) != kNone);
    if (is_count) name.length -= static_cast<std::uint32_t>(count.size() + 1);
    sheet.Add(sheet.ColumnFor("cpu"), name.row, is_count ? count : "1");
  }
}

}  // namespace

std::optional<Table> ParseBenchmarkText(std::string_view text, const std::string& name) {
  if (!R"( ns/op| ns/iter|time:   \[|low std dev)"_re.IsIn(text.substr(0, 1 << 18)))
    return std::nullopt;
  Sheet sheet;
  std::string_view above = text;
  std::string begun;  // A benchmark that has no result yet, and its line.
  std::size_t begun_line = 0;
  std::size_t failed_line = 0;
  for (RecordReader reader(text, kBlanks, name); reader.Next(); above = reader.text()) {
    const std::string_view line = reader.text();
    if (const auto next =
            R"(^(?:Benchmarking |test (?=\S+ +\.\.\.)|(?=Benchmark\S*/))(\S*[^\s:]))"_re.Find(line);
        !next.empty()) {
      if (!next[1].starts_with(begun) && failed_line == 0) failed_line = begun_line;
      begun = next[1];
      begun_line = reader.line();
    }
    if (R"(\b(?:FAIL|FAILED|panicked)\b|\b(?:panic|signal):)"_re.IsIn(line) && failed_line == 0)
      failed_line = reader.line();
    if (R"(\b(?:SKIP|ignored|ok)\b)"_re.IsIn(line)) begun.clear();
    for (const auto& [column, value] : ResultIn({above.begin(), line.end()}, reader.cells())) {
      sheet.Add(sheet.ColumnFor(std::string(column)), static_cast<std::uint32_t>(reader.line() - 1),
                value);
      begun.clear();
    }
  }
  if (sheet.cells == 0) return std::nullopt;
  if (failed_line > 0 || !begun.empty()) {
    RejectData(fmt::format("{}:{}", name, failed_line > 0 ? failed_line : begun_line),
               "a benchmark failed or gave no result here, and the others cannot speak for it; "
               "mend it, or remove its lines");
  }
  if (sheet.column_by_name.contains("ns/op")) SplitOffProcessors(sheet);
  Table table{.name = name, .columns = sheet.Names(), .mark = Decimal::kPoint};
  table.scan = ScanOf(std::move(sheet), 0, {}, name);
  AddPartsOfNames(table, 0);
  return table;
}

}  // namespace ratecheck::rates
