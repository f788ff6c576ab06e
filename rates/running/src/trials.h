// The settings that one search has tried at one size, and how they did.
#pragma once

#include <exception>
#include <map>
#include <optional>
#include <vector>

#include "point_formula.h"
#include "ratecheck/claims/search.h"

namespace ratecheck::rates {

// A search is written as if its runs came at once. Where they are still to be made this stops it,
// and it is replayed after the next round of runs. So all searches share each round.
class RunsPending : public std::exception {};

enum class Standing {
  kGood,
  kDiverged,
  kInvalid,     // The source or the claim's assumptions rule it out.
  kOutOfReach,  // It might be better, but is too far from the grid, too dear, or not solvable.
};

class Trials {
 public:
  // `allowed_divergence` is the share of a good setting's runs that may diverge.
  Trials(const Search& search, double size, std::size_t replicates, double allowed_divergence,
         Runner& runner);

  void NextRound() { ++round_; }
  // Throws RunsPending, having requested the runs, unless all have been made.
  void Try(const std::vector<Place>& places);

  // These are for places that have been tried.
  [[nodiscard]] Standing StandingOf(const Place& place) const { return tried_.at(place).standing; }
  // The goal, with its sign changed if it is to be great. Infinite unless the setting is good.
  [[nodiscard]] double Score(const Place& place) const { return tried_.at(place).score; }
  [[nodiscard]] Stencil StencilOf(const Lattice& lattice) const;

  // On the runs that choose.
  [[nodiscard]] Estimate Measure(const PointFormula& formula) const;
  [[nodiscard]] bool is_exact() const { return exact_; }
  [[nodiscard]] bool met_refusal() const { return met_refusal_; }  // A solver's.
  [[nodiscard]] const Search& search() const { return search_; }
  [[nodiscard]] const Lattice& grid() const { return search_.grids.at(size_); }

 private:
  struct Tried {
    std::optional<Trial> trial = {};
    Standing standing = Standing::kGood;
    double score = 0;
    std::optional<std::size_t> requested_in = {};  // A round. Reset once it has been scored.
  };

  [[nodiscard]] Tried Prepare(const Place& place);
  void AssignScore(Tried& tried);

  const Search& search_;
  double size_;        // At which settings are tried,
  double chosen_for_;  // and that for which one is chosen.
  Batch batch_;
  double allowed_divergence_;
  Runner& runner_;
  bool exact_ = true;
  bool met_refusal_ = false;
  double most_work_ = 0;  // Of a setting on the grid.
  std::size_t round_ = 0;
  std::map<Place, Tried> tried_;
};

}  // namespace ratecheck::rates
