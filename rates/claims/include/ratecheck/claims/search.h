// The settings that a search may try, and what it found among them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ratecheck/claims/claim_spec.h"

namespace ratecheck::rates {

// In a search's goal, the share of runs that diverged.
inline constexpr const char* kDivergedShare = "diverged";

using Place = std::vector<double>;                 // A value for each searched key.
using Lattice = std::vector<std::vector<double>>;  // Rising values for each searched key.
// Every combination. The last key changes fastest.
std::vector<Place> PlacesOf(const Lattice& lattice);

struct Trial {
  Setup setup = {};
  std::map<std::string, double> constants = {};  // What formulas use beside measured quantities.
};

// The best setting that was tried, amid its neighbours. Each key has three values, or only the
// best one if nothing can be interpolated along it.
struct Stencil {
  Lattice lattice = {};
  std::vector<Trial> trials = {};
};

struct Found {
  // The optimum. For a condition, the two between which it comes to be met, or one that meets it.
  std::vector<Stencil> stencils = {};
  std::string problem = {};  // Why there is none.
  std::string remedy = {};
  std::string caveat = {};
  std::string refusal = {};  // A solver's, if the problem came with one.
};

struct Search {
  SearchSpec spec = {};  // With `whole` set for every key that is.
  Entries observed = {};
  std::vector<std::string> inputs = {};  // The source's quantities that the goal rests on.
  // By size: the grid that it starts from, and the setups of that.
  std::map<double, Lattice> grids = {};
  std::map<double, std::map<Place, Setup>> setups = {};
  // Nothing for a setting that the source does not take, or that breaks the claim's assumptions.
  std::function<std::optional<Trial>(double size, const Place&)> trial = {};
  std::map<double, Found> found = {};  // Empty until it has been run.
};

}  // namespace ratecheck::rates
