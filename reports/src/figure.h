// Chooses what to draw, and draws stacked panels and maps.
#pragma once

#include <vector>
#include "canvas.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::reports {

// Two standard errors either way.
inline Mark WithErrorBar(double x, const Estimate& estimate) {
  const double width = 2 * estimate.standard_error;
  return {x, estimate.mean, estimate.mean - width, estimate.mean + width};
}

Canvas DrawFigure(const Figure& figure, const Sheet& sheet);

// The figure must have a map. Cells that it lacks stay empty.
Canvas DrawHeatMap(const FigureResult& figure, const Sheet& sheet);

// Of the solver's checks. A control would only repeat its claim's curve, and has none.
std::vector<Figure> SolverFigures(const ClaimResult& claim);

// For a figure that is a fitted slope without a claim.
Figure SlopeFigure(const FigureResult& result);

}  // namespace ratecheck::reports
