#include "figure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <string_view>
#include <utility>

#include "axis.h"
#include "markup.h"

namespace ratecheck::reports {
namespace {

constexpr double kWidth = 720;
constexpr double kLeft = 76;
constexpr double kRight = kWidth - 20;
constexpr double kLowerPanelHeight = 130;
constexpr double kPanelGap = 14;
constexpr double kLegendRowHeight = 19;
constexpr double kCharacterWidth = 6.9;  // Generous for 12 px in any sans-serif face.

// The figure brings its own background, so it stays legible where the page's theme and the
// browser's differ. The hues remain distinct under the common kinds of colour blindness.
constexpr std::string_view kStyleSheet = R"(
text{font:12px -apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:currentColor}
.title{font-size:14px;font-weight:600}
.paper{color:#fff}.words{color:#1f2328}.grid{color:#e3e7eb}.frame{color:#8c959f}
.ink0{color:#0969da}.ink1{color:#8250df}.ink2{color:#1b7c83}.ink3{color:#bc4c00}.ink4{color:#57606a}
@media (prefers-color-scheme:dark){
.paper{color:#0d1117}.words{color:#e6edf3}.grid{color:#242b35}.frame{color:#6e7681}
.ink0{color:#58a6ff}.ink1{color:#d2a8ff}.ink2{color:#56d4dd}.ink3{color:#ffa657}.ink4{color:#b1bac4}}
)";

std::string Class(Ink ink) { return fmt::format("ink{}", static_cast<int>(ink)); }

double TextWidth(std::string_view text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  return kCharacterWidth * static_cast<double>(std::ranges::count_if(text, starts_character));
}

class Canvas {
 public:
  void Rectangle(std::string_view colour, double x0, double y0, double x1, double y1,
                 std::string_view paint) {
    Add(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {}/>)", colour,
        std::min(x0, x1), std::min(y0, y1), std::abs(x1 - x0), std::abs(y1 - y0), paint);
  }
  void Tint(Ink ink, double x0, double y0, double x1, double y1) {
    Rectangle(Class(ink), x0, y0, x1, y1,
              ink == Ink::kFit ? R"(fill="currentColor" opacity=".1")"
                               : R"(fill="currentColor" opacity=".17")");
  }
  void Path(std::string_view colour, std::string_view path, double width, bool dashed = false) {
    Add(R"(<path class="{}" d="{}" fill="none" stroke="currentColor" stroke-width="{}"{}/>)",
        colour, path, width, dashed ? R"( stroke-dasharray="7 4")" : "");
  }
  void Line(std::string_view colour, double x0, double y0, double x1, double y1, double width,
            bool dashed = false) {
    Path(colour, fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x0, y0, x1, y1), width, dashed);
  }
  void Dot(Ink ink, double x, double y) {
    Add(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="3" fill="currentColor"/>)", Class(ink), x,
        y);
  }
  void Text(double x, double y, std::string_view attributes, std::string_view text) {
    Add(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, XmlText(text));
  }
  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  template <typename... Arguments>
  void Add(fmt::format_string<Arguments...> element, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(svg_), element, std::forward<Arguments>(arguments)...);
    svg_ += '\n';
  }

  std::string svg_;
};

// Returns the y of its last row.
double DrawLegend(Canvas& canvas, const Figure& figure, double y) {
  constexpr double kKeyWidth = 22;
  double x = kLeft;
  const auto add = [&](const std::string& label, const auto& draw_key) {
    if (label.empty()) return;
    const double width = kKeyWidth + 6 + TextWidth(label);
    if (x > kLeft && x + width > kWidth) {
      x = kLeft;
      y += kLegendRowHeight;
    }
    draw_key();
    canvas.Text(x + kKeyWidth + 6, y + 4, "", label);
    x += width + 8;
  };
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      add(series.label, [&] {
        if (series.style == Style::kLine || series.style == Style::kDashes) {
          canvas.Line(Class(series.ink), x, y, x + kKeyWidth, y, 1.8,
                      series.style == Style::kDashes);
        } else if (series.style == Style::kBracket) {
          canvas.Line(Class(series.ink), x + kKeyWidth / 2, y - 7, x + kKeyWidth / 2, y + 7, 4);
        } else {
          canvas.Dot(series.ink, x + kKeyWidth / 2, y);
        }
      });
    }
    for (const Band& band : panel.bands) {
      add(band.label, [&] { canvas.Tint(band.ink, x, y - 6, x + kKeyWidth, y + 6); });
    }
  }
  return y;
}

void DrawErrorBar(Canvas& canvas, const Series& series, const Mark& mark, const Axis& x_axis,
                  const Axis& y_axis) {
  if (!(mark.high > mark.low)) return;
  const std::string colour = Class(series.ink);
  const double x = x_axis.Pixel(mark.x);
  canvas.Line(colour, x, y_axis.Pixel(mark.low), x, y_axis.Pixel(mark.high),
              series.style == Style::kBracket ? 4 : 1.2);
  for (const auto& [end, inward] : {std::pair(mark.low, -7), std::pair(mark.high, 7)}) {
    const double y = y_axis.Pixel(end);
    const double sweep = y_axis.Shows(end) ? 0 : inward;
    canvas.Path(colour,
                fmt::format("M{0:.1f} {1:.1f}L{2:.1f} {3:.1f}L{4:.1f} {1:.1f}", x - 5, y + sweep, x,
                            y, x + 5),
                1.2);
  }
}

void DrawSeries(Canvas& canvas, const Series& series, const Axis& x_axis, const Axis& y_axis) {
  std::vector<Mark> marks = series.marks;
  std::erase_if(marks, [&](const Mark& m) { return !x_axis.Shows(m.x) || !y_axis.Shows(m.y); });
  const bool joined = series.style != Style::kPoints && series.style != Style::kBracket;
  const bool dotted = series.style == Style::kPoints || series.style == Style::kJoinedPoints;
  if (joined && !marks.empty()) {
    std::string path;
    for (const Mark& mark : marks) {
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x_axis.Pixel(mark.x),
                          y_axis.Pixel(mark.y));
    }
    if (marks.size() == 1) path += "m-18 0h36";
    canvas.Path(Class(series.ink), path, dotted ? 1 : 1.8, series.style == Style::kDashes);
  }
  for (const Mark& mark : marks) {
    DrawErrorBar(canvas, series, mark, x_axis, y_axis);
    if (dotted) canvas.Dot(series.ink, x_axis.Pixel(mark.x), y_axis.Pixel(mark.y));
  }
}

void DrawPanel(Canvas& canvas, const Panel& panel, const Axis& x_axis, double top, double bottom) {
  std::vector<double> heights;
  for (const Series& series : panel.series) {
    for (const Mark& mark : series.marks)
      heights.insert(heights.end(), {mark.y, mark.low, mark.high});
  }
  for (const Band& band : panel.bands) heights.insert(heights.end(), {band.y.lower, band.y.upper});
  const Axis y_axis(panel.logarithmic, heights, bottom, top);

  for (const Tick& tick : x_axis.Ticks()) {
    const double x = x_axis.Pixel(tick.value);
    if (!tick.label.empty()) canvas.Line("grid", x, top, x, bottom, 1);
    canvas.Line("frame", x, bottom, x, bottom - 4, 1);
  }
  for (const Tick& tick : y_axis.Ticks()) {
    const double y = y_axis.Pixel(tick.value);
    if (!tick.label.empty()) {
      canvas.Line("grid", kLeft, y, kRight, y, 1);
      canvas.Text(kLeft - 6, y + 4, R"(text-anchor="end")", tick.label);
    }
    canvas.Line("frame", kLeft, y, kLeft + 4, y, 1);
  }
  for (const Band& band : panel.bands) {
    canvas.Tint(band.ink, x_axis.Pixel(band.x.lower), y_axis.Pixel(band.y.lower),
                x_axis.Pixel(band.x.upper), y_axis.Pixel(band.y.upper));
  }
  canvas.Rectangle("frame", kLeft, top, kRight, bottom, R"(fill="none" stroke="currentColor")");
  // The legend names the measurements first, and they are drawn last, on top.
  for (const Series& series : std::views::reverse(panel.series)) {
    DrawSeries(canvas, series, x_axis, y_axis);
  }
  canvas.Text(-(top + bottom) / 2, 20, R"svg(text-anchor="middle" transform="rotate(-90)")svg",
              panel.y_label);
}

}  // namespace

std::string ToSvg(const Figure& figure) {
  std::vector<double> places;
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      for (const Mark& mark : series.marks) places.push_back(mark.x);
    }
  }
  const Axis x_axis(true, places, kLeft, kRight);

  Canvas canvas;
  canvas.Text(kLeft, 24, R"(class="title")", figure.title);
  double bottom = DrawLegend(canvas, figure, 44);
  for (const Panel& panel : figure.panels) {
    const double top = bottom + kPanelGap;
    bottom = top + kLowerPanelHeight * (&panel == &figure.panels.front() ? 2 : 1);
    DrawPanel(canvas, panel, x_axis, top, bottom);
  }
  for (const Tick& tick : x_axis.Ticks()) {
    if (tick.label.empty()) continue;
    canvas.Text(x_axis.Pixel(tick.value), bottom + 17, R"(text-anchor="middle")", tick.label);
  }
  canvas.Text((kLeft + kRight) / 2, bottom + 36, R"(text-anchor="middle")", figure.x_label);

  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img">
<title>{2}</title>
<style>{3}</style>
<rect class="paper" width="{0}" height="{1}" rx="6" fill="currentColor"/>
<g class="words">
{4}</g>
</svg>
)",
      kWidth, bottom + 48, XmlText(figure.title), kStyleSheet, canvas.svg());
}

}  // namespace ratecheck::reports
