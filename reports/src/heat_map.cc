#include "figure.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "axis.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::reports {
namespace {

constexpr double kNumberedCellWidth = 44;  // In narrower cells the colour speaks alone.
constexpr double kLight = 0.55;            // Above this share of the scale, text is black.

std::string Letter(std::ptrdiff_t index) { return {static_cast<char>('A' + index % 26)}; }

// Viridis, whose lightness rises evenly, so that it reads in grey and in either theme.
Colour Shade(double share) {
  constexpr std::array<std::array<double, 3>, 5> kStops = {
      {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
  const double place = share * (kStops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  std::uint32_t colour = 0;
  for (std::size_t c = 0; c < 3; ++c) {
    const double level = std::lerp(kStops.at(below).at(c), kStops.at(below + 1).at(c),
                                   place - static_cast<double>(below));
    colour = colour << 8 | static_cast<std::uint32_t>(std::lround(level));
  }
  return {"", colour};
}

Colour OnShade(bool light) { return {"", light ? 0U : 0xffffffU}; }

class HeatMapPainter {
 public:
  HeatMapPainter(const FigureResult& figure, const Sheet& sheet)
      : figure_(figure), map_(*figure.map), canvas_{sheet, figure.title} {}

  Canvas Paint() && {
    for (std::size_t i = 0; i < map_.rows.size() * map_.columns.size() && i < map_.cells.size();
         ++i)
      PaintCell(i);
    PaintBorders();
    PaintLabels();
    PaintScale();
    PaintPeaks();
    canvas_.height = PaintRegions();
    return std::move(canvas_);
  }

 private:
  // Both take an index, and give the middle of its cell.
  [[nodiscard]] double X(double column) const { return kLeft + (column + 0.5) * width_; }
  [[nodiscard]] double Y(double row) const { return bottom_ - (row + 0.5) * height_; }

  [[nodiscard]] bool IsNumbered() const {
    return width_ >= kNumberedCellWidth && height_ >= 30 && map_.peaks.empty();
  }

  [[nodiscard]] std::string Key() const {
    std::string key = "Colour: " + figure_.y_label;
    if (!map_.predicted.empty() && IsNumbered()) key += ". In brackets: predicted";
    if (!map_.peaks.empty()) key += ". Line: the peak of each row";
    if (!map_.marked.empty()) key += ". Dots: refuted";
    return key;
  }

  void PaintCell(std::size_t i) {
    const auto [x, y] = Centre(i);
    const double value = map_.cells[i];
    if (!colours_.Shows(value)) return;
    const double share = colours_.Pixel(value);
    canvas_.Fill(Shade(share), {x - width_ / 2, y - height_ / 2},
                 {x + width_ / 2, y + height_ / 2});
    if (!IsNumbered()) return;
    const Lettering style{.anchor = Anchor::kMiddle, .colour = OnShade(share > kLight)};
    if (i < map_.predicted.size()) {
      canvas_.Text({x, y - 2}, fmt::format("{:.3f}", value), style);
      canvas_.Text({x, y + 12}, fmt::format("({:.3f})", map_.predicted[i]), style);
    } else {
      canvas_.Text({x, y + 4}, fmt::format("{:.2g}", value), style);
    }
  }

  // The centre of a cell, by its index.
  [[nodiscard]] std::pair<double, double> Centre(std::size_t i) const {
    const std::size_t row = i / map_.columns.size();
    return {X(static_cast<double>(i % map_.columns.size())), Y(static_cast<double>(row))};
  }

  void PaintBorders() {
    const std::vector<std::string>& regions = map_.regions;
    const std::size_t count = map_.columns.size();
    if (count == 0) return;
    const Pen pen{ColourOf(Ink::kClaimed), 3};
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const auto [x, y] = Centre(i);
      const Place corner = {x + width_ / 2, y - height_ / 2};
      if ((i + 1) % count > 0 && i + 1 < regions.size() && regions[i + 1] != regions[i])
        canvas_.Line(pen, {corner, {corner.x, corner.y + height_}});
      if (i + count < regions.size() && regions[i + count] != regions[i])
        canvas_.Line(pen, {corner, {corner.x - width_, corner.y}});
    }
    for (const std::size_t i : map_.marked) {
      const auto [x, y] = Centre(i);
      canvas_.Dot(ColourOf(Ink::kClaimed), {x + width_ / 2 - 7, y - height_ / 2 + 7});
    }
  }

  // A name may be a long formula, so the cells get a letter and the names stand below. Returns the
  // height of it all.
  double PaintRegions() {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(map_.regions.size(), map_.cells.size()); ++i) {
      const std::string& name = map_.regions[i];
      if (name.empty() || map_.columns.empty()) continue;
      if (!Contains(names, name)) names.push_back(name);
      const auto [x, y] = Centre(i);
      const bool light = !colours_.Shows(map_.cells[i]) || colours_.Pixel(map_.cells[i]) > kLight;
      canvas_.Text({x - width_ / 2 + 4, y - height_ / 2 + 11}, Letter(IndexOf(names, name)),
                   {.colour = OnShade(light), .size = 9});
    }
    double y = bottom_ + 42;
    for (auto name = names.begin(); name != names.end(); ++name)
      y = canvas_.Paragraph({kLeft, y + 16},
                            fmt::format("{}: {}", Letter(name - names.begin()), *name));
    return y + (names.empty() ? 6 : 12);
  }

  void PaintLabels() {
    const auto label = [](double value) {
      return fmt::format(
          fmt::runtime(value < 1e6 && value == std::round(value) ? "{:g}" : "{:.3g}"), value);
    };
    const auto every_column = static_cast<std::size_t>(std::ceil(52 / width_));
    for (std::size_t c = 0; c < map_.columns.size(); c += every_column)
      canvas_.Text({X(static_cast<double>(c)), bottom_ + 17}, label(map_.columns[c]),
                   {Anchor::kMiddle});
    const auto every_row = static_cast<std::size_t>(std::ceil(16 / height_));
    for (std::size_t r = 0; r < map_.rows.size(); r += every_row)
      canvas_.Text({kLeft - 6, Y(static_cast<double>(r)) + 4}, label(map_.rows[r]), {Anchor::kEnd});
    canvas_.Text({(kLeft + right_) / 2, bottom_ + 36}, figure_.x_label, {Anchor::kMiddle});
    canvas_.AxisLabel(top_, bottom_, map_.row_name);
  }

  void PaintScale() {
    constexpr int kShades = 48;
    const auto y_of = [&](double share) { return std::lerp(bottom_, top_, share); };
    for (int shade = 0; shade < kShades; ++shade) {
      canvas_.Fill(Shade((shade + 0.5) / kShades), {right_ + 12, y_of(1.0 * shade / kShades) + 1},
                   {right_ + 26, y_of((shade + 1.0) / kShades)});
    }
    const Axis scale(figure_.logarithmic, map_.cells, bottom_, top_);
    for (const Tick& tick : scale.Ticks()) {
      if (!tick.label.empty()) canvas_.Text({right_ + 31, scale.Pixel(tick.value) + 4}, tick.label);
    }
  }

  void PaintPeaks() {
    Polyline path;
    for (std::size_t r = 0; r < std::min(map_.peaks.size(), map_.rows.size()); ++r) {
      const double peak = map_.peaks[r];
      const auto after =
          std::ranges::find_if(map_.columns, [&](double column) { return column > peak; });
      if (after == map_.columns.begin() || after == map_.columns.end()) continue;
      const double column = static_cast<double>(after - map_.columns.begin()) -
                            std::log(*after / peak) / std::log(*after / *(after - 1));
      const double y = Y(static_cast<double>(r));
      canvas_.Dot(ColourOf(Ink::kClaimed), path.emplace_back(Place{X(column), y}));
    }
    if (!path.empty()) canvas_.Line({ColourOf(Ink::kClaimed), 2.5}, path);
  }

  const FigureResult& figure_;
  const HeatMap& map_;
  Canvas canvas_;
  Axis colours_{figure_.logarithmic, map_.cells, 0, 1};
  double right_ = canvas_.sheet.width - 90;
  double width_ = (right_ - kLeft) / std::max(1.0, static_cast<double>(map_.columns.size()));
  double height_ = std::min(
      48.0, 3 * canvas_.sheet.panel_height / std::max(1.0, static_cast<double>(map_.rows.size())));
  double top_ = canvas_.Paragraph({kLeft, canvas_.sheet.top + 12}, Key()) + 12;
  double bottom_ = top_ + height_ * static_cast<double>(map_.rows.size());
};

}  // namespace

Canvas DrawHeatMap(const FigureResult& figure, const Sheet& sheet) {
  return HeatMapPainter(figure, sheet).Paint();
}

}  // namespace ratecheck::reports
