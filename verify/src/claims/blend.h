// An order such as Theta(a + b) fixes neither the constants of its terms nor how they join, since
// (A a)^p + (B b)^p to the power 1/p has the same order for all of them. Both are fitted, so that
// the change from one regime to the next is not taken for a trend.
#pragma once

#include <cstddef>
#include <vector>

#include <array>
#include <optional>
#include <string>
#include "ratecheck/verify/surface.h"

namespace ratecheck::internal {

class Blend {
 public:
  // By least squares in the logarithms. There is a positive value for each cell.
  Blend(const SumOfTerms& sum, const std::vector<double>& values);
  // With a power of each term fitted too. That finds the regimes where the data have them, even if
  // a term is wrong.
  [[nodiscard]] Blend Tilted() const;

  [[nodiscard]] double LogAt(std::size_t cell) const;
  // The logarithm of the factor that its fitted power has added to a term.
  [[nodiscard]] double Tilt(std::size_t term, std::size_t cell) const {
    return terms_[term].tilt * logs_[term][cell];
  }
  [[nodiscard]] std::size_t Largest(std::size_t cell) const;
  // The logarithm of the largest term over the next one.
  [[nodiscard]] double Lead(std::size_t cell) const;

 private:
  struct Fitted {
    double log_constant = 0;
    double tilt = 0;  // The power less 1.
  };

  [[nodiscard]] double LogTerm(std::size_t term, std::size_t cell) const {
    return terms_[term].log_constant + logs_[term][cell] + Tilt(term, cell);
  }
  void Fit(bool tilts);
  // One step of Gauss and Newton for one term. Returns how far it went.
  double Improve(std::size_t term, bool tilts);

  std::vector<double> targets_;
  std::vector<std::vector<double>> logs_;
  std::vector<Fitted> terms_;
  double power_ = 1;
};

// Chooses the lines of a grid along which a claim in two variables is judged.

struct GridAxis {
  std::string name;
  std::vector<double> sizes;  // Rising.

  // As steps do.
  [[nodiscard]] bool tends_to_zero() const { return sizes.back() <= 1; }
};

// The columns' axis, and then the rows'.
using GridAxes = std::array<GridAxis, 2>;

struct RayPlan {
  std::string name;
  std::size_t axis;                        // Whose size it is judged against.
  std::vector<std::size_t> cells;          // By rising size.
  std::optional<std::size_t> regime = {};  // The term that rules all along it.
};

struct RayPlans {
  std::vector<RayPlan> rays;
  std::vector<std::size_t> unseen;  // Terms whose regime is too small for the rays that it needs.
};

// Under a bound, a ratio may well rise or fall on its way to a border. So a bound is judged only on
// rays that never meet one, and along the borders themselves.
RayPlans ChooseRays(const GridAxes& axes, const SumOfTerms& sum, const Blend& blend, Order order);

}  // namespace ratecheck::internal
