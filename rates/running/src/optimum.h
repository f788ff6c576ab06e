// Reads places and quantities between the settings that a search has tried.
#pragma once

#include <string>

#include "point_formula.h"
#include "ratecheck/claims/search.h"

namespace ratecheck::rates {

// On the runs that choose.
PointFormula GoalOf(const Search& search, const Trial& trial);

// The logarithm of a key's best value over that in the stencil's middle.
PointFormula OffsetOfBest(const Search& search, const Stencil& stencil, std::size_t key);
// The same for all keys, from the goals at the places of `lattice`, and however far away.
Values NewtonStep(const Lattice& lattice, const Values& goals);
// Where the parabola through the highest of `heights` and its neighbours peaks, on logarithmic
// axes. NaN if the highest is at an end.
double PeakPlace(const Values& places, const Values& heights);
// Where the first key comes to meet the condition between two stencils, by the runs that choose.
PointFormula CrossingAsChosen(const Search& search, const Stencil& below, const Stencil& above);

// A result of the search, a measured quantity or a constant, at what was found. Quantities come
// from fresh runs, and their noise includes that of the place. NaN if nothing was found.
PointFormula AtFound(const Search& search, const Found& found, const std::string& name);

// The same stencils without the neighbours. A single run is too noisy to say where its best is.
Found WithoutNeighbours(Found found);

}  // namespace ratecheck::rates
