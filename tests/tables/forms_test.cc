// One table of timings, written in forms that are drawn at random.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <random>

#include "ratecheck/input/errors.h"
#include "ratecheck/verify/lists.h"
#include "tables/curves_of_text.h"

namespace ratecheck::rates {
namespace {

enum class Layout { kCsv, kTabs, kSemicolons, kMarkdown, kLatex, kAligned, kLog, kJson, kTraces };
enum class UnitPlace { kNowhere, kInCell, kOwnCell, kHeader, kUnknown };
// What else is in the file. From kTitled on it is another curve under the same names.
enum class Other { kNothing, kReport, kHeadings, kNarrower, kLabelled, kTitled, kSolve, kCommand };

class Writer {
 public:
  explicit Writer(unsigned seed) : bits_(seed) {
    const double power = 1.5 + Below(4) / 2.0;
    for (int k = 0, n = 10 + Below(90), rows = 5 + Below(4); k < rows; ++k, n *= 2 + Below(2))
      points_.emplace_back(n, 1e-9 * std::pow(n, power) * (100 + Below(9)));
    if (!HasBlocks() && unit_ == UnitPlace::kHeader) unit_ = UnitPlace::kOwnCell;
    if (layout_ == Layout::kLog && other_ == Other::kLabelled) other_ = Other::kTitled;
    if (layout_ >= Layout::kJson && other_ != Other::kNothing) other_ = Other::kCommand;
  }

  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] bool IsAmbiguous() const {
    return unit_ == UnitPlace::kUnknown || other_ >= Other::kTitled;
  }
  [[nodiscard]] CurveRequest Request() const {
    return {.y = {"time"},
            .conditions = std::vector<std::string>(other_ == Other::kLabelled ? 1 : 0, "p=fast")};
  }

  std::string Text() {
    std::string text = other_ == Other::kTitled ? "fast method\n" : "";
    text += Rows(points_, "fast", "time");
    Points slow(points_.begin(), points_.end() - (other_ == Other::kSolve ? 1 : 0));
    for (auto& [n, time] : slow) time *= n;
    if (other_ == Other::kReport)
      text += "\nNumber of runs....: 27\n\nLeast time...: 1e-3 2e-3 4e-3 5\n";
    if (other_ == Other::kHeadings) text += '\n' + Rows(slow, "", "memory");
    if (other_ == Other::kNarrower && HasBlocks() && unit_ == UnitPlace::kOwnCell)
      text += '\n' + Line({"factor", "misfit"}) + Line({"3e-9", "0.4"}) + Line({"4e-12", "19"});
    if (other_ == Other::kTitled) text += "\n\nslow method\n";
    if (other_ >= Other::kLabelled) text += Rows(slow, "slow", "time");
    return Decorated(text);
  }

 private:
  using Cells = std::vector<std::string>;

  int Below(unsigned count) { return static_cast<int>(bits_() % count); }
  [[nodiscard]] bool HasBlocks() const { return layout_ < Layout::kLog; }

  [[nodiscard]] std::string Line(const Cells& cells) const {
    if (layout_ == Layout::kMarkdown) return "| " + Join(cells, " | ") + " |\n";
    if (layout_ == Layout::kLatex) return Join(cells, " & ") + " \\\\\n";
    if (layout_ == Layout::kAligned) return fmt::format("{:>{}}\n", fmt::join(cells, ""), width_);
    return Join(cells, std::array{",", "\t", ";"}.at(static_cast<int>(layout_))) + '\n';
  }

  [[nodiscard]] std::string Size(double n) const {
    constexpr std::array kForms = {"{0}", "{0}x{0}", "np.int64({0})", "{0}/999999", "{0}²"};
    return fmt::format(fmt::runtime(kForms.at(size_form_)), n);
  }

  // The number, and its unit.
  [[nodiscard]] std::pair<std::string, std::string> Time(double seconds) const {
    const int step = unit_ == UnitPlace::kNowhere
                         ? 0
                         : std::clamp(static_cast<int>(std::ceil(-std::log10(seconds) / 3)), 0, 3);
    std::string number = fmt::format("{:.9e}", seconds * std::pow(1000, step));
    if (mathematica_) boost::replace_all(number, "e", "*^");
    if (layout_ == Layout::kSemicolons) boost::replace_all(number, ".", ",");
    const std::string unit = std::array{"s", "ms", "us", "ns"}.at(step);
    if (unit_ == UnitPlace::kInCell) number += unit;
    return {number, unit_ == UnitPlace::kUnknown
                        ? std::array{"beats", "ticks", "jiffies", "blips"}.at(step)
                        : unit};
  }

  [[nodiscard]] std::string Label(const std::string& label, const std::string& size,
                                  bool is_first) const {
    if (other_ == Other::kCommand) return label + '_' + size;
    return is_first ? label : "";
  }

  // Where it changes, maybe at other widths, and now and then again.
  std::string Header(const Cells& names, const Cells& above) {
    if (names != above && !above.empty()) width_ += Below(3);
    return names != above || Below(8) == 0 ? Line(names) : "";
  }

  std::string Rows(const Points& points, const std::string& label, const std::string& quantity) {
    const bool has_unit = unit_ == UnitPlace::kOwnCell || unit_ == UnitPlace::kUnknown;
    std::string text;
    Cells above;
    std::vector<Cells> rows;
    for (const auto& [n, seconds] : points) {
      const auto [number, unit] = Time(seconds);
      Cells names = {
          "n", unit_ == UnitPlace::kHeader ? fmt::format("{} ({})", quantity, unit) : quantity};
      Cells cells = {Size(n), number};
      if (has_unit) names.emplace_back("unit");
      if (has_unit) cells.push_back(unit);
      if (other_ == Other::kLabelled || other_ == Other::kCommand) {
        names.insert(names.begin(), "p");
        cells.insert(cells.begin(), Label(label, cells[0], rows.empty()));
      }
      rows.push_back(cells);
      if (layout_ == Layout::kLog) {
        text += fmt::format("{}n = {}, {}: {} {}\n", other_ == Other::kCommand ? label + ", " : "",
                            Size(n), quantity, number, has_unit ? unit : "");
      } else if (HasBlocks()) {
        text += Header(names, above);
        text += Line(cells);
      }
      above = names;
    }
    return layout_ < Layout::kJson ? text : Json(above, rows);
  }

  [[nodiscard]] std::string Json(const Cells& names, const std::vector<Cells>& rows) const {
    std::string text;
    for (std::size_t r = 0; r < (layout_ == Layout::kJson ? rows.size() : 1); ++r) {
      Cells members;
      for (const std::string& name : names) {
        const std::size_t k = members.size();
        const Cells list = Mapped(rows, [&](const Cells& row) { return '"' + row[k] + '"'; });
        members.push_back(fmt::format(
            "\"{}\": {}", name, layout_ == Layout::kJson ? list[r] : '[' + Join(list, ", ") + ']'));
      }
      text += '{' + Join(members, ", ") + "}\n";
    }
    return text;
  }

  std::string Decorated(std::string text) {
    if (layout_ < Layout::kJson && Below(4) == 0)
      text = "#> " + boost::replace_all_copy(text, "\n", "\n#> ");
    if (Below(4) == 0) boost::replace_all(text, "  ", "\u00a0\u00a0");
    if (Below(4) == 0) boost::replace_all(text, "\n", "\r\n");
    return text;
  }

  std::mt19937 bits_;
  Layout layout_ = static_cast<Layout>(Below(9));
  UnitPlace unit_ = static_cast<UnitPlace>(Below(5));
  Other other_ = static_cast<Other>(Below(8));
  int size_form_ = Below(5);
  bool mathematica_ = Below(4) == 0;
  int width_ = 24;
  Points points_;
};

// Times that are all in one unit stay in it.
bool IsTheSameCurve(const Points& read, const Points& written) {
  if (read.size() != written.size()) return false;
  const double unit =
      std::pow(1000, std::round(std::log10(read[0].second / written[0].second) / 3));
  return std::ranges::equal(read, written, [&](const auto& a, const auto& b) {
    return a.first == b.first && std::abs(a.second / b.second / unit - 1) < 1e-8;
  });
}

TEST(Forms, GiveTheSameCurveOrARefusalAndNeverAnotherCurve) {
  for (unsigned seed = 0; seed < 3000 && !HasFailure(); ++seed) {
    Writer writer(seed);
    const std::string text = writer.Text();
    try {
      const std::vector<TableCurve> curves = Curves(text, writer.Request());
      EXPECT_TRUE(curves.size() == 1 && IsTheSameCurve(Means(curves[0]), writer.points())) << text;
    } catch (const BadData& refusal) {
      EXPECT_TRUE(writer.IsAmbiguous()) << refusal.what() << '\n' << text;
    }
  }
}

}  // namespace
}  // namespace ratecheck::rates
