// The shapes and colours that every SVG of a report is made of.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "markup.h"

namespace ratecheck::reports {

inline constexpr double kWidth = 720;
inline constexpr double kLeft = 76;
inline constexpr double kRight = kWidth - 20;

// Colours by meaning. Each has a light and a dark form.
enum class Ink { kMeasured, kSecond, kThird, kClaimed, kFit, kFourth, kFifth, kSixth };

std::string Class(Ink ink);
double TextWidth(std::string_view text);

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
  // The whole document, with its title and background.
  [[nodiscard]] std::string ToSvg(std::string_view title, double height) const;

 private:
  template <typename... Arguments>
  void Add(fmt::format_string<Arguments...> element, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(svg_), element, std::forward<Arguments>(arguments)...);
    svg_ += '\n';
  }

  std::string svg_;
};

}  // namespace ratecheck::reports
