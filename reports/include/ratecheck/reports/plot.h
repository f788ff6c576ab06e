// What is drawn of a result, and the files that it can become.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// Colours by meaning. Each has a marker and a dash of its own too.
enum class Ink { kMeasured, kSecond, kThird, kClaimed, kFit, kFourth, kFifth, kSixth };

struct Mark {
  double x = 0;
  double y = 0;
  double low = y;  // The error bar. An infinite end is drawn as an arrow.
  double high = y;
};

enum class Style { kPoints, kJoinedPoints, kLine, kDashes, kBracket };

struct Series {
  Style style = Style::kPoints;
  Ink ink = Ink::kMeasured;
  std::string label = {};
  std::vector<Mark> marks = {};
  bool in_legend = true;
};

// A tinted rectangle, which reaches the panel's edge where it is infinite.
struct Band {
  Ink ink = Ink::kFit;
  std::string label = {};
  Interval x = {};
  Interval y = {};
};

// Its long side has a slope, and its level side stands for 1.
struct SlopeTriangle {
  Ink ink = Ink::kFit;
  Mark from = {};
  Mark to = {};
  std::string rise = {};

  // The right angle, which lies below the long side.
  [[nodiscard]] Mark Corner() const {
    return from.y < to.y ? Mark{to.x, from.y} : Mark{from.x, to.y};
  }
};

struct Panel {
  std::string y_label = {};
  bool logarithmic = false;
  std::vector<Band> bands = {};
  std::vector<Series> series = {};
  std::optional<SlopeTriangle> triangle = {};
};

// Stacked panels over one x axis.
struct Figure {
  std::string title = {};
  std::string x_label = {};
  std::vector<Panel> panels = {};  // The first is twice as tall as the others.
  bool logarithmic = true;         // In x.
  // A last panel, over the same x but with an axis of its own, which reaches much further.
  std::optional<Panel> outlook = {};

  [[nodiscard]] std::vector<Panel> AllPanels() const;
};

// Curves, or a result that has a map or exponents.
using Plot = std::variant<Figure, FigureResult>;

// Those of the simulation, without the solver's.
[[nodiscard]] std::vector<Plot> PlotsOf(const ClaimResult& claim);
[[nodiscard]] Plot PlotOf(const FigureResult& figure);

// A map with its axes in words.
struct LabelledMap {
  HeatMap map;
  std::string column_name;
  std::vector<std::string> rows;
  std::vector<std::string> columns;
};
// What such a result looks like. The exponents along one number are a curve, and all others a map.
[[nodiscard]] std::variant<Figure, LabelledMap> PictureOf(const FigureResult& figure);

struct NamedPlot {
  std::string name;  // Fit for a file, and made from the id alone, so that a paper can cite it.
  Plot plot;
};
[[nodiscard]] std::vector<NamedPlot> AllPlots(const Results& results);

// As wide as a page of the report, with its title.
[[nodiscard]] std::string ToSvg(const Plot& plot);
// As wide as a column of a paper, whose caption takes the title's place. Throws std::runtime_error
// with kNoPdf unless HasPdf().
[[nodiscard]] std::string ToPdf(const Plot& plot);
[[nodiscard]] bool HasPdf();
inline constexpr const char* kNoPdf =
    "this ratecheck was built without Cairo or the font DejaVu Sans, which a PDF needs; install "
    "them and build again, or use SVG";
// A row for each mark or cell.
[[nodiscard]] std::string ToCsv(const Plot& plot);
inline constexpr const char* kCurvesHeading = "panel,series,x,y,low,high";
inline constexpr const char* kMapHeading = "x,y,value,predicted,region";
// These follow the names of the grid.
inline constexpr const char* kExponentsHeading = "slope,low,high,predicted,verdict,replicates";

// The lengths of a series' dashes and gaps, in pixels. Empty for a solid line.
[[nodiscard]] std::span<const double> DashesOf(const Series& series);

}  // namespace ratecheck::reports
