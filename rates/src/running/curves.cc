#include "running/curves.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <utility>

namespace ratecheck::rates {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

using Values = std::vector<double>;

// What one point of a curve is computed from.
struct Recipe {
  std::vector<std::pair<const Setup*, std::string>> inputs = {};
  std::function<double(const Values&)> combine = {};  // Empty for a plain quantity.
};

Recipe SearchRecipe(const Search& search, double size) {
  Recipe recipe;
  Values places;
  for (const auto& [place, setup] : search.setups.at(size)) {
    places.push_back(place);
    recipe.inputs.emplace_back(&setup, search.spec.quantity);
  }
  recipe.combine = [places, maximize = search.spec.maximize](Values heights) {
    for (double& height : heights) height = maximize ? height : 1 / height;
    return PeakPlace(places, heights);
  };
  return recipe;
}

Recipe RecipeAt(const Sweep& sweep, const std::string& quantity, double size) {
  if (sweep.search && quantity == sweep.search->spec.Result())
    return SearchRecipe(*sweep.search, size);
  Recipe recipe;
  for (const std::string& input : sweep.Inputs(quantity)) {
    if (input.starts_with(kOtherPrefix)) {
      recipe.inputs.emplace_back(&sweep.other_setups.at(size), input.substr(kOtherPrefix.size()));
    } else {
      recipe.inputs.emplace_back(&sweep.setups.at(size), input);
    }
  }
  const auto found = std::ranges::find(sweep.observed, quantity, &Observed::name);
  if (found == sweep.observed.end()) return recipe;
  recipe.combine = [&observed = *found, size](const Values& values) {
    return Compute(observed.formula, [&](const std::string& name) {
      const auto input = std::ranges::find(observed.inputs, name);
      return input == observed.inputs.end() ? observed.constants.at(size).at(name)
                                            : values[input - observed.inputs.begin()];
    });
  };
  return recipe;
}

// The inputs of each replicate, or nothing if one of its runs diverged.
std::vector<std::optional<Values>> Gather(const Recipe& recipe, std::size_t first, std::size_t end,
                                          const Lab& lab) {
  std::vector<std::optional<Values>> rows(end - first, Values());
  for (const auto& [setup, quantity] : recipe.inputs) {
    const std::size_t index = setup->experiment->QuantityIndex(quantity, "");
    const std::span<const Outcome> outcomes = lab.Outcomes(*setup, end);
    for (std::size_t r = first; r < end; ++r) {
      const Outcome& outcome = outcomes[setup->engine().exact ? 0 : r];
      std::optional<Values>& row = rows[r - first];
      if (outcome.empty()) row.reset();
      if (row) row->push_back(outcome[index]);
    }
  }
  return rows;
}

// The tangent of `combine` at the means of the rows.
std::function<double(const Values&)> Tangent(const Recipe& recipe,
                                             const std::vector<std::optional<Values>>& rows) {
  constexpr double kRelativeStep = 1e-6;
  Values means(recipe.inputs.size());
  const auto finished =
      static_cast<double>(std::ranges::count_if(rows, &std::optional<Values>::has_value));
  for (const std::optional<Values>& row : rows) {
    for (std::size_t k = 0; row && k < means.size(); ++k) means[k] += (*row)[k] / finished;
  }
  Values gradient(means.size());
  for (std::size_t k = 0; k < means.size(); ++k) {
    const double step = kRelativeStep * (means[k] == 0 ? 1 : std::abs(means[k]));
    Values moved = means;
    moved[k] = means[k] + step;
    const double above = recipe.combine(moved);
    moved[k] = means[k] - step;
    gradient[k] = (above - recipe.combine(moved)) / (2 * step);
  }
  return [means, gradient, centre = recipe.combine(means)](const Values& row) {
    double value = centre;
    for (std::size_t k = 0; k < row.size(); ++k) value += gradient[k] * (row[k] - means[k]);
    return value;
  };
}

}  // namespace

std::size_t Sample::End(double size) const {
  const auto own = counts.find(size);
  return first + (own == counts.end() ? count : own->second);
}

void RequestSweep(const Sweep& sweep, const Sample& sample, Lab& lab) {
  if (!sweep.given.empty()) return;
  for (const auto* setups : {&sweep.setups, &sweep.other_setups}) {
    for (const auto& [size, setup] : *setups) lab.Request(setup, sample.End(size));
  }
  if (!sweep.search) return;
  for (const auto& [size, setups] : sweep.search->setups) {
    for (const auto& searched : setups) lab.Request(searched.second, sample.End(size));
  }
}

Curve MeasuredCurve(const Sweep& sweep, const std::string& quantity, const Sample& sample,
                    const Lab& lab) {
  if (!sweep.given.empty()) return sweep.given.at(quantity).curve;
  std::vector<Replicate> runs;
  Values sizes;
  Values exact_values;
  for (const auto& sized : sweep.setups) {
    const double size = sized.first;
    const Recipe recipe = RecipeAt(sweep, quantity, size);
    const bool exact = std::ranges::all_of(
        recipe.inputs, [](const auto& input) { return input.first->engine().exact; });
    const auto rows =
        Gather(recipe, sample.first, exact ? sample.first + 1 : sample.End(size), lab);
    std::function<double(const Values&)> value_of = [](const Values& row) { return row[0]; };
    if (recipe.combine)
      value_of = exact || sample.single_runs ? recipe.combine : Tangent(recipe, rows);
    if (exact) {
      sizes.push_back(size);
      exact_values.push_back(rows[0] ? value_of(*rows[0]) : kNaN);
      continue;
    }
    std::uint64_t replicate = sample.first;
    for (const auto& row : rows)
      runs.push_back({size, replicate++, row ? value_of(*row) : 0, !row});
  }
  return (sizes.empty() ? Curve::FromRuns(std::move(runs)) : Curve::Exact(sizes, exact_values))
      .Named(sweep.size_name);
}

double PeakPlace(const Values& places, const Values& heights) {
  const auto top = static_cast<std::size_t>(std::ranges::max_element(heights) - heights.begin());
  if (top == 0 || top + 1 >= heights.size()) return kNaN;
  const double left = std::log(places[top] / places[top - 1]);
  const double right = std::log(places[top + 1] / places[top]);
  const double rise = std::log(heights[top] / heights[top - 1]) / left;
  const double fall = std::log(heights[top] / heights[top + 1]) / right;
  // A parabola's slope is linear, and is that of each chord at the chord's middle.
  return places[top] * std::exp((rise * right - fall * left) / (2 * (rise + fall)));
}

}  // namespace ratecheck::rates
