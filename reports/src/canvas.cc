#include "canvas.h"

namespace ratecheck::reports {
namespace {

constexpr double kCharacterWidth = 6.9;  // Generous for 12 px in any sans-serif face.

// The figure brings its own background, so it stays legible where the page's theme and the
// browser's differ. The hues remain distinct under the common kinds of colour blindness.
constexpr std::string_view kStyleSheet = R"(
text{font:12px -apple-system,"Segoe UI",Helvetica,Arial,sans-serif;fill:currentColor}
path{fill:none;stroke:currentColor}.dot{stroke-width:6;stroke-linecap:round}
.title{font-size:14px;font-weight:600}
.paper{color:#fff}.words{color:#1f2328}.grid{color:#e3e7eb}.frame{color:#8c959f}
.ink0{color:#0969da}.ink1{color:#8250df}.ink2{color:#1b7c83}.ink3{color:#bc4c00}.ink4{color:#57606a}
.ink5{color:#bf3989}.ink6{color:#4d7c0f}.ink7{color:#9a6700}
@media (prefers-color-scheme:dark){
.paper{color:#0d1117}.words{color:#e6edf3}.grid{color:#242b35}.frame{color:#6e7681}
.ink0{color:#58a6ff}.ink1{color:#d2a8ff}.ink2{color:#56d4dd}.ink3{color:#ffa657}.ink4{color:#b1bac4}
.ink5{color:#ff80c8}.ink6{color:#a3d65c}.ink7{color:#e3c341}}
)";

}  // namespace

std::string Class(Ink ink) { return fmt::format("ink{}", static_cast<int>(ink)); }

double TextWidth(std::string_view text) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  return kCharacterWidth * static_cast<double>(std::ranges::count_if(text, starts_character));
}

std::string Pixels(double value) { return fmt::to_string(std::round(10 * value) / 10); }

void Canvas::Rectangle(std::string_view colour, double x0, double y0, double x1, double y1,
                       std::string_view paint) {
  FlushStrokes();
  shapes_ += fmt::format("<rect class=\"{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" {}/>\n",
                         colour, Pixels(std::min(x0, x1)), Pixels(std::min(y0, y1)),
                         Pixels(std::abs(x1 - x0)), Pixels(std::abs(y1 - y0)), paint);
}

void Canvas::Tint(Ink ink, double x0, double y0, double x1, double y1) {
  Rectangle(Class(ink), x0, y0, x1, y1,
            ink == Ink::kFit ? R"(fill="currentColor" opacity=".1")"
                             : R"(fill="currentColor" opacity=".17")");
}

void Canvas::Path(std::string_view colour, std::string_view path, double width, bool dashed) {
  Stroke(fmt::format(R"(class="{}" stroke-width="{}"{})", colour, width,
                     dashed ? R"( stroke-dasharray="7 4")" : ""),
         path);
}

void Canvas::Line(std::string_view colour, double x0, double y0, double x1, double y1, double width,
                  bool dashed) {
  std::string end = fmt::format("L{} {}", Pixels(x1), Pixels(y1));
  if (x0 == x1) end = fmt::format("V{}", Pixels(y1));
  if (y0 == y1) end = fmt::format("H{}", Pixels(x1));
  Path(colour, fmt::format("M{} {}{}", Pixels(x0), Pixels(y0), end), width, dashed);
}

void Canvas::Dot(Ink ink, double x, double y) {
  Stroke(fmt::format(R"(class="{} dot")", Class(ink)),
         fmt::format("M{} {}h.1", Pixels(x), Pixels(y)));
}

void Canvas::Text(double x, double y, std::string_view attributes, std::string_view text) {
  texts_ += fmt::format("<text x=\"{:.0f}\" y=\"{:.0f}\" {}>{}</text>\n", x, y, attributes,
                        XmlText(text));
}

void Canvas::Stroke(const std::string& attributes, std::string_view path) {
  const auto same = std::ranges::find(strokes_, attributes, &Strokes::attributes);
  (same == strokes_.end() ? strokes_.emplace_back(Strokes{attributes, ""}) : *same).path += path;
}

void Canvas::FlushStrokes() {
  for (const auto& [attributes, path] : std::exchange(strokes_, {}))
    shapes_ += fmt::format("<path {} d=\"{}\"/>\n", attributes, path);
}

std::string Canvas::ToSvg(std::string_view title, double height) {
  FlushStrokes();
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img">
<title>{2}</title>
<style>{3}</style>
<rect class="paper" width="{0}" height="{1}" rx="6" fill="currentColor"/>
<g class="words">
<text x="{5}" y="24" class="title">{2}</text>
{4}</g>
</svg>
)",
      kWidth, height, XmlText(title), kStyleSheet, shapes_ + texts_, kLeft);
}

}  // namespace ratecheck::reports
