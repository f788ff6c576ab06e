#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "canvas.h"
#include "markup.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::reports {
namespace {

// The figure brings its own background, so it stays legible where the page's theme and the
// browser's differ.
std::string Theme(std::uint32_t Colour::*shade) {
  std::vector<Colour> colours = {kPaper, kWords, kGrid, kFrame};
  Append(colours, kInks);
  std::string rules;
  for (const Colour& colour : colours)
    rules += fmt::format(".{}{{color:#{:06x}}}", colour.name, colour.*shade);
  return rules;
}

// To a tenth of a pixel.
double Snapped(double value) { return std::round(10 * value) / 10; }

std::string PathData(const Polyline& line) {
  std::string data = fmt::format("M{} {}", Snapped(line[0].x), Snapped(line[0].y));
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double right = Snapped(Snapped(line[i].x) - Snapped(line[i - 1].x));
    const double down = Snapped(Snapped(line[i].y) - Snapped(line[i - 1].y));
    if (down == 0) {
      data += fmt::format("h{}", right);
    } else {
      data += right == 0 ? fmt::format("v{}", down) : fmt::format("l{} {}", right, down);
    }
  }
  return data;
}

std::string Element(const Strokes& strokes) {
  const Pen& pen = strokes.pen;
  std::string element = fmt::format(R"(<path class="{}{}" stroke-width="{}")", pen.colour.name,
                                    pen.round ? " round" : "", pen.width);
  if (!pen.dashes.empty())
    element += fmt::format(R"( stroke-dasharray="{}")", fmt::join(pen.dashes, " "));
  element += " d=\"";
  for (const Polyline& line : strokes.lines) element += PathData(line);
  return element + "\"/>\n";
}

std::string Element(const Box& box) {
  return fmt::format(
      "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" {}/>\n", Snapped(box.corner.x),
      Snapped(box.corner.y), Snapped(box.size.x), Snapped(box.size.y),
      box.colour.name.empty()
          ? fmt::format(R"(fill="#{:06x}" shape-rendering="crispEdges")", box.colour.light)
          : fmt::format(R"(class="{}" fill="currentColor" opacity="{}")", box.colour.name,
                        box.opacity));
}

std::string Element(const Label& label) {
  const auto& [anchor, upright, colour, size] = label.lettering;
  const auto [x, y] = upright ? Place{-label.place.y, label.place.x} : label.place;
  std::string element = fmt::format(R"(<text x="{:.0f}" y="{:.0f}")", x, y);
  if (anchor != Anchor::kStart)
    element += fmt::format(R"( text-anchor="{}")", anchor == Anchor::kEnd ? "end" : "middle");
  if (upright) element += R"svg( transform="rotate(-90)")svg";
  if (colour != kWords)
    element += fmt::format(R"( style="font-size:{}px;fill:#{:06x}")", size, colour.light);
  return fmt::format("{}>{}</text>\n", element, XmlText(label.text));
}

}  // namespace

std::string ToSvg(const Plot& plot) {
  const Canvas canvas = Draw(plot, kPageWide);
  std::string body;
  for (const auto& shape : canvas.shapes)
    body += std::visit([](const auto& kind) { return Element(kind); }, shape);
  for (const Label& label : canvas.labels) body += Element(label);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img">
<title>{2}</title>
<style>
text{{font:12px -apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:currentColor}}
path{{fill:none;stroke:currentColor}}.round{{stroke-linecap:round;stroke-linejoin:round}}
.title{{font-size:14px;font-weight:600}}
{3}
@media (prefers-color-scheme:dark){{{4}}}
</style>
<rect class="paper" width="{0}" height="{1}" rx="6" fill="currentColor"/>
<g class="words">
<text x="{5}" y="24" class="title">{2}</text>
{6}</g>
</svg>
)",
      canvas.sheet.width, Snapped(canvas.height), XmlText(canvas.title), Theme(&Colour::light),
      Theme(&Colour::dark), kLeft, body);
}

}  // namespace ratecheck::reports
