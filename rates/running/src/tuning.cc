#include "tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "point_formula.h"

namespace ratecheck::rates {
namespace {

// The vertex of a parabola through three points a step h apart is off by about h^2 / 6.
constexpr double kFinestStep = 0.02;
// At a kink or a jump there is no parabola, and only a closer look helps.
constexpr double kFinestStepAtAKink = 1e-5;
constexpr double kFinestStepAtAnEdge = 2e-3;
constexpr double kGentleRise = 0.005;
constexpr int kMostMoves = 400;

class Tuner {
 public:
  Tuner(const Place& fixed, Trials& trials)
      : trials_(trials), spec_(trials.search().spec), first_(fixed.size()) {
    Lattice start = trials.grid();
    for (std::size_t k = 0; k < start.size(); ++k) {
      steps_.push_back(StepOf(start[k]));
      if (k < first_) start[k] = {fixed[k]};
      known_.emplace_back(start[k].begin(), start[k].end());
    }
    start_ = PlacesOf(start);
    centre_ = start_[spec_.is_listed() ? 0 : start_.size() / 2];
  }

  Tuned Run() {
    MoveToBestOf(start_);
    if (spec_.is_listed() && WasRun(centre_)) return StopHere("");
    if (!IsGood(centre_))
      return StopHere("every setting in the searched range diverged or is ruled out");
    const auto ties = [&](const Place& p) { return trials_.Score(p) == trials_.Score(centre_); };
    if (start_.size() > 1 && std::ranges::all_of(start_, ties))
      return StopHere(
          fmt::format("the goal is the same for every {} in the range", spec_.keys[first_].name));
    Place before = centre_;
    int moves_in_a_row = 0;
    for (int move = 0; move < kMostMoves; ++move) {
      const Lattice around = Around();
      std::vector<Place> places = PlacesOf(around);
      if (spec_.refines && moves_in_a_row > 1) places.push_back(TwiceAsFarFrom(before));
      before = centre_;
      MoveToBestOf(places);
      if (centre_ == before && spec_.refines) MoveToBestOf(AlongTheValley(Usable(around)));
      moves_in_a_row = centre_ == before ? 0 : moves_in_a_row + 1;
      if (centre_ == before && !Narrow(around)) return Conclude(around);
    }
    return StopHere("the search does not settle");
  }

 private:
  [[nodiscard]] bool IsGood(const Place& place) const {
    return trials_.StandingOf(place) == Standing::kGood;
  }

  [[nodiscard]] bool WasRun(const Place& place) const {
    return IsGood(place) || trials_.StandingOf(place) == Standing::kDiverged;
  }

  void MoveToBestOf(const std::vector<Place>& places) {
    trials_.Try(places);
    for (const Place& place : places) {
      if (trials_.Score(place) < trials_.Score(centre_)) centre_ = place;
    }
  }

  // A value that was tried before will do if it is near, and saves runs.
  double Neighbour(std::size_t k, double step) {
    constexpr double kNear = 0.3;
    const double target = Stepped(spec_.keys[k], centre_[k], step);
    const auto miss = [&](double value) {
      const bool on_that_side = (value - centre_[k]) * step > 0;
      return on_that_side ? std::abs(std::log(value / centre_[k]) - step) : HUGE_VAL;
    };
    const double nearest = std::ranges::min(known_[k], {}, miss);
    if (miss(nearest) < (spec_.refines ? kNear * std::abs(step) : HUGE_VAL)) return nearest;
    if (target > 0) known_[k].insert(target);
    return target;
  }

  Lattice Around() {
    Lattice lattice;
    for (std::size_t k = 0; k < centre_.size(); ++k) {
      lattice.push_back({centre_[k]});
      if (k >= first_) lattice[k] = {Neighbour(k, -steps_[k]), centre_[k], Neighbour(k, steps_[k])};
    }
    return lattice;
  }

  // Moves double while they succeed, which crosses decades and follows valleys.
  Place TwiceAsFarFrom(const Place& before) {
    Place place = centre_;
    for (std::size_t k = first_; k < place.size(); ++k) {
      if (before[k] != centre_[k]) place[k] = Neighbour(k, 2 * std::log(centre_[k] / before[k]));
    }
    return place;
  }

  // No neighbour is better on the floor of a narrow valley that runs between them.
  [[nodiscard]] std::vector<Place> AlongTheValley(const Lattice& lattice) const {
    const auto varies = [](const Values& values) { return values.size() > 1; };
    if (std::ranges::count_if(lattice, varies) < 2) return {};
    Values goals;
    for (const Place& place : PlacesOf(lattice))
      goals.push_back((spec_.maximize ? -1 : 1) * trials_.Score(place));
    const Values leap = NewtonStep(lattice, goals);
    double steps = 0;
    for (std::size_t k = first_; k < leap.size(); ++k)
      steps = std::max(steps, std::abs(leap[k]) / steps_[k]);
    constexpr double kLongestLeap = 16;
    std::vector<Place> places;
    for (const double share : {1.0, 0.25, 0.0625}) {
      const double length = share * std::min(steps, kLongestLeap);
      if (!(length > 0.5)) break;
      Place& place = places.emplace_back(centre_);
      for (std::size_t k = first_; k < leap.size(); ++k) {
        place[k] *= std::exp(leap[k] * length / steps);
        if (spec_.keys[k].whole) place[k] = std::round(place[k]);
      }
    }
    return places;
  }

  // Whether a neighbour along the key is worse by more than a little, and than noise explains.
  [[nodiscard]] bool IsSteep(const Stencil& stencil, std::size_t k) const {
    constexpr double kErrors = 8;
    const Trial& middle = stencil.trials[stencil.trials.size() / 2];
    const double best = trials_.Score(centre_);
    const double gentle =
        kGentleRise * std::abs(best) +
        kErrors * trials_.Measure(GoalOf(trials_.search(), middle)).standard_error;
    Place place = centre_;
    return std::ranges::any_of(stencil.lattice[k], [&](double value) {
      place[k] = value;
      return trials_.Score(place) - best > gentle;
    });
  }

  [[nodiscard]] bool CannotNarrow(const Lattice& around, std::size_t k) const {
    return spec_.keys[k].whole && around[k][2] - around[k][0] <= 2;
  }

  [[nodiscard]] bool HasBeside(const Lattice& around, std::size_t k, Standing standing) const {
    Place place = centre_;
    return std::ranges::any_of(around[k], [&](double value) {
      place[k] = value;
      return trials_.StandingOf(place) == standing;
    });
  }

  // Without the neighbours along keys that lead to a bad setting.
  [[nodiscard]] Lattice Usable(Lattice around) const {
    const auto all_good = [&](const Lattice& lattice) {
      return std::ranges::all_of(PlacesOf(lattice), [&](const Place& p) { return IsGood(p); });
    };
    Lattice usable;
    for (const double value : centre_) usable.push_back({value});
    for (std::size_t k = first_; k < around.size(); ++k) {
      std::swap(usable[k], around[k]);
      if (!all_good(usable)) std::swap(usable[k], around[k]);
    }
    return usable;
  }

  // Halving a step quarters the vertex's bias and doubles its noise, so it pays while the bias is
  // twice the noise.
  bool Narrow(const Lattice& around) {
    if (!spec_.refines) return false;
    const Stencil stencil = trials_.StencilOf(Usable(around));
    bool narrowed = false;
    for (std::size_t k = first_; k < around.size(); ++k) {
      const double step = steps_[k];
      double finest = IsSteep(stencil, k) ? kFinestStepAtAKink : kFinestStep;
      if (stencil.lattice[k].size() == 1) finest = kFinestStepAtAnEdge;
      if (step <= finest || CannotNarrow(around, k)) continue;
      const bool is_noisy = !trials_.is_exact() && stencil.lattice[k].size() > 1;
      if (is_noisy &&
          step * step / 6 <
              2 * trials_.Measure(OffsetOfBest(trials_.search(), stencil, k)).standard_error)
        continue;
      steps_[k] /= 2;
      narrowed = true;
    }
    return narrowed;
  }

  [[nodiscard]] Tuned Conclude(const Lattice& around) const {
    Lattice smooth = Usable(around);
    const Stencil usable = trials_.StencilOf(smooth);
    for (std::size_t k = first_; k < around.size() && spec_.refines; ++k) {
      // A parabola would dip below all that can be had.
      const bool is_closest = steps_[k] <= kFinestStep || CannotNarrow(around, k);
      if ((is_closest && IsSteep(usable, k)) || (CannotNarrow(around, k) && trials_.is_exact()))
        smooth[k] = {centre_[k]};
    }
    Found found{{trials_.StencilOf(smooth)}};
    for (std::size_t k = first_; k < around.size(); ++k) {
      const std::string best = fmt::format("the best {}, {:.4g},", spec_.keys[k].name, centre_[k]);
      if (HasBeside(around, k, Standing::kOutOfReach)) {
        found.problem = best + " lies at an end of the searched range";
        found.remedy = "Widen the search, if there is a best value at all.";
      } else if (HasBeside(around, k, Standing::kDiverged) && !spec_.refines) {
        found.problem = best + " lies beside a setting that diverged";
        found.remedy = "Let the search refine its grid.";
      } else if (HasBeside(around, k, Standing::kDiverged)) {
        found.caveat = best + " lies at the edge of divergence, and that place counts as known";
      } else if (HasBeside(around, k, Standing::kInvalid)) {
        found.caveat = best + " lies at the edge of the values that it may take";
      }
    }
    return {centre_, found};
  }

  [[nodiscard]] Tuned StopHere(std::string problem) const {
    Found found{.problem = std::move(problem), .remedy = "Mend the search's keys or their range."};
    if (WasRun(centre_)) {
      Lattice lattice;
      for (const double value : centre_) lattice.push_back({value});
      found.stencils = {trials_.StencilOf(lattice)};
    }
    return {centre_, found};
  }

  Trials& trials_;
  const SearchSpec& spec_;
  std::size_t first_;  // Of the keys that are tuned.
  std::vector<Place> start_;
  Place centre_;
  Values steps_;
  std::vector<std::set<double>> known_;
};

}  // namespace

Tuned Tune(const Place& fixed, Trials& trials) { return Tuner(fixed, trials).Run(); }

double Stepped(const SearchedKey& key, double value, double step) {
  const double stepped = value * std::exp(step);
  if (!key.whole) return stepped;
  return std::round(stepped) != value ? std::round(stepped) : value + std::copysign(1.0, step);
}

double StepOf(const std::vector<double>& grid) {
  if (grid.size() == 1) return std::log1p(1 / grid[0]);
  return std::log(grid.back() / grid.front()) / static_cast<double>(grid.size() - 1);
}

}  // namespace ratecheck::rates
