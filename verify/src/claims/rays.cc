// A term's rays are the longest stretch of a row and of a column within its regime. One that leads
// to a border stops where the term is 100 times the others, but keeps five cells. Five cells or
// more along a border are a ray too. A formula of one term has the grid's edges and its diagonal.
#include "claims/blend.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

namespace ratecheck::internal {
namespace {

using Cells = std::vector<std::size_t>;

// A regime is where one term is at least twice each other.
constexpr double kLeastLead = std::numbers::ln2;
const double kClearLead = std::log(100);
// So many usually decide a rate. A ray that no regime needs is judged only if it has them.
constexpr std::size_t kEnoughCells = 5;

class RayChooser {
 public:
  RayChooser(const GridAxes& axes, const SumOfTerms& sum, const Blend& blend, Order order)
      : axes_(axes), sum_(sum), blend_(blend) {
    std::set<std::size_t> ruling;
    for (std::size_t cell = 0; cell < Length(0) * Length(1); ++cell)
      ruling.insert(blend.Largest(cell));
    avoids_borders_ = order != Order::kTheta && ruling.size() > 1;
  }

  RayPlans Choose() && {
    const std::set<std::size_t> bordered = AddBoundaries();
    for (std::size_t term = 0; term < sum_.terms.size(); ++term) {
      const bool across = AddRays(term, 0);
      const bool both = AddRays(term, 1) && across;
      if (avoids_borders_ ? !bordered.contains(term) : !both) plans_.unseen.push_back(term);
    }
    if (sum_.terms.size() == 1) AddDiagonal();
    return std::move(plans_);
  }

 private:
  // The cell at `place` along `axis`, on that `line` of the other axis.
  [[nodiscard]] std::size_t Cell(std::size_t axis, std::size_t line, std::size_t place) const {
    return axis == 0 ? line * Length(0) + place : place * Length(0) + line;
  }
  [[nodiscard]] std::size_t Length(std::size_t axis) const { return axes_.at(axis).sizes.size(); }

  [[nodiscard]] Cells LongestStretch(std::size_t term, std::size_t axis, std::size_t line) const {
    Cells longest;
    Cells stretch;
    for (std::size_t place = 0; place < Length(axis); ++place) {
      const std::size_t cell = Cell(axis, line, place);
      stretch.push_back(cell);
      if (blend_.Largest(cell) != term || blend_.Lead(cell) < kLeastLead) stretch.clear();
      if (stretch.size() > longest.size()) longest = stretch;
    }
    if (!avoids_borders_ || longest.empty()) return longest;
    const double deepening = blend_.Lead(longest.back()) - blend_.Lead(longest.front());
    return (axes_.at(axis).tends_to_zero() ? -deepening : deepening) < 0 ? Cells() : longest;
  }

  // A rate is judged at its end, where a border that lies ahead would bend it.
  [[nodiscard]] Cells StoppedShort(Cells cells, std::size_t axis) const {
    const bool reversed = axes_.at(axis).tends_to_zero();
    if (reversed) std::ranges::reverse(cells);
    while (cells.size() > kEnoughCells && blend_.Lead(cells.back()) < kClearLead &&
           blend_.Lead(cells.back()) < blend_.Lead(cells.front()))
      cells.pop_back();
    if (reversed) std::ranges::reverse(cells);
    return cells;
  }

  // The longest lines through a regime, and of several the deepest. A grid of one regime has its
  // edges.
  bool AddRays(std::size_t term, std::size_t axis) {
    std::map<std::size_t, Cells> longest;
    for (std::size_t line = 0; line < Length(1 - axis); ++line) {
      const Cells cells = LongestStretch(term, axis, line);
      const std::size_t record = longest.empty() ? kFewestSizes : longest.begin()->second.size();
      if (cells.size() < record) continue;
      if (cells.size() > record) longest.clear();
      if (longest.size() == 2) longest.erase(std::prev(longest.end()));
      longest[line] = cells;
    }
    if (longest.size() == 2 && sum_.terms.size() > 1) {
      const auto depth = [&](const auto& line) {
        return blend_.Lead(line.second.front()) + blend_.Lead(line.second.back());
      };
      longest.erase(std::ranges::min_element(longest, {}, depth));
    }
    const std::string regime =
        sum_.terms.size() == 1 ? "" : fmt::format("where {} rules, ", sum_.terms[term].text);
    const GridAxis& other = axes_.at(1 - axis);
    for (const auto& [line, cells] : longest) {
      plans_.rays.push_back({fmt::format("{}along {} at {} = {:.4g}", regime, axes_.at(axis).name,
                                         other.name, other.sizes[line]),
                             axis, StoppedShort(cells, axis), term});
    }
    return !longest.empty();
  }

  // A peak between two regimes, as in double descent, would show in neither. Returns the terms
  // that have such a ray.
  std::set<std::size_t> AddBoundaries() {
    std::map<std::pair<std::size_t, std::size_t>, std::array<Cells, 2>> boundaries;
    for (const std::size_t axis : {0U, 1U}) {
      for (std::size_t line = 0; line < Length(axis); ++line) {
        for (std::size_t place = 1; place < Length(1 - axis); ++place) {
          const std::size_t a = Cell(1 - axis, line, place - 1);
          const std::size_t b = Cell(1 - axis, line, place);
          if (blend_.Largest(a) == blend_.Largest(b)) continue;
          const std::size_t nearer = blend_.Lead(a) < blend_.Lead(b) ? a : b;
          if (avoids_borders_ || blend_.Lead(nearer) < kLeastLead)
            boundaries[std::minmax({blend_.Largest(a), blend_.Largest(b)})].at(axis).push_back(
                nearer);
        }
      }
    }
    std::set<std::size_t> bordered;
    for (const auto& [terms, lines] : boundaries) {
      const std::size_t axis = lines[1].size() > lines[0].size() ? 1 : 0;
      const bool added =
          AddFurtherRay(fmt::format("where {} meets {}, along {}", sum_.terms[terms.first].text,
                                    sum_.terms[terms.second].text, axes_.at(axis).name),
                        axis, lines.at(axis));
      if (added) bordered.insert({terms.first, terms.second});
    }
    return bordered;
  }

  void AddDiagonal() {
    const std::size_t axis = Length(1) < Length(0) ? 1 : 0;
    const bool opposed = axes_[0].tends_to_zero() != axes_[1].tends_to_zero();
    const std::size_t last = Length(1 - axis) - 1;
    Cells cells;
    for (std::size_t place = 0; place < Length(axis); ++place) {
      const std::size_t line = place * last / (Length(axis) - 1);
      cells.push_back(Cell(axis, opposed ? last - line : line, place));
    }
    AddFurtherRay("along the diagonal", axis, cells);
  }

  bool AddFurtherRay(std::string name, std::size_t axis, Cells cells) {
    const auto place = [&](std::size_t c) { return axis == 0 ? c % Length(0) : c / Length(0); };
    cells.erase(std::ranges::unique(cells, {}, place).begin(), cells.end());
    if (cells.size() < (avoids_borders_ ? kFewestSizes : kEnoughCells)) return false;
    plans_.rays.push_back({std::move(name), axis, cells});
    return true;
  }

  const GridAxes& axes_;
  const SumOfTerms& sum_;
  const Blend& blend_;
  bool avoids_borders_;
  RayPlans plans_;
};

}  // namespace

RayPlans ChooseRays(const GridAxes& axes, const SumOfTerms& sum, const Blend& blend, Order order) {
  return RayChooser(axes, sum, blend, order).Choose();
}

}  // namespace ratecheck::internal
