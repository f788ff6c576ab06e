// How one point of a curve is computed from runs, in a form that carries their noise through.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ratecheck/claims/search.h"
#include "ratecheck/core/expression.h"
#include "ratecheck/running/runner.h"

namespace ratecheck::rates {

using Values = std::vector<double>;

// The first replicates. A search chooses on those, and reads what it has chosen on as many *fresh*
// ones.
struct Batch {
  std::size_t count = 0;
  std::size_t first_fresh = count;
};

class PointFormula {
 public:
  using Combine = std::function<double(const Values&)>;

  static PointFormula Constant(double value);
  // The setup must outlive the formula.
  static PointFormula Measured(const Setup& setup, const std::string& quantity, bool fresh = false);
  // 1 for a run that diverged, and 0 for one that did not.
  static PointFormula Divergence(const Setup& setup, bool fresh = false);
  static PointFormula Of(const std::vector<PointFormula>& parts, Combine combine);
  static PointFormula Of(const core::Expression& formula,
                         const std::function<PointFormula(const std::string&)>& part_named);

  [[nodiscard]] bool is_exact() const;
  void Request(const Batch& batch, Runner& runner) const;

  // A value for each replicate, or nothing where one of its runs diverged. The formula is taken of
  // the means, and these are the pseudo-values of the delta method, which carry its noise and its
  // correlations. With `of_each_run` it is taken of each run instead.
  [[nodiscard]] std::vector<std::optional<double>> Evaluate(const Batch& batch,
                                                            const Runner& runner,
                                                            bool of_each_run = false) const;

 private:
  struct Input {
    const Setup* setup;
    std::optional<std::size_t> quantity;  // None for the divergence.
    bool fresh;
  };
  using Rows = std::vector<std::optional<Values>>;

  [[nodiscard]] Rows Gather(const Batch& batch, const Runner& runner) const;
  [[nodiscard]] Combine Tangent(const Rows& rows) const;

  std::vector<Input> inputs_;
  Combine combine_;  // Empty for a plain quantity.
};

// Reads places and quantities between the settings that a search has tried.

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
