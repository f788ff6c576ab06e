// Cuts the whole numbers from 1 to a far end into pieces on which some functions are smooth, so
// that a few points can stand for each piece. They are the steps of a run or the coordinates of a
// model.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "ratecheck/core/bounds.h"

namespace ratecheck::core {

// Functions that are to be summed over the whole numbers.
struct Summands {
  std::function<std::vector<double>(double)> values;    // Also between whole numbers.
  std::function<std::vector<double>(double)> branches;  // As Formula::Branches.
  std::function<bool(const Range&)> may_hide_detail;
};

// The numbers above `before` and up to `end`. Only the last end may have a fraction.
struct Piece {
  double before;
  double first;  // Past 2^53 it is the next double.
  double end;
  bool ends_branch;

  [[nodiscard]] double count() const { return end - before; }
};

// `widest` limits a piece, given the number before it. Gives nothing if more than `most` are
// needed.
std::optional<std::vector<Piece>> CutIntoPieces(double last, const Summands& summands,
                                                const std::function<double(double)>& widest,
                                                std::size_t most);

// Each in so many equal parts, as far as whole numbers allow.
std::vector<Piece> Subdivided(const std::vector<Piece>& pieces, int parts);

// How closely a solver follows its equations. Its error shows as the change from one to the next.
struct Resolution {
  bool is_of_lower_order = false;
  int parts = 1;  // Of each piece.
};

struct WeightedPoint {
  double at;
  double weight;
};

// Composite Gauss quadrature: for any smooth f, the sum of f(values(k)) over k = 1 to `last` is
// about the sum of weight * f(values(at)).
std::optional<std::vector<WeightedPoint>> QuadratureRule(double last, const Summands& summands,
                                                         const Resolution& resolution = {});

// The sum of i^-exponent over the whole numbers from `first` to `last`, in constant time. `last`
// may be infinite if the exponent exceeds 1. Taking a partial sum from zeta(exponent) instead
// would cancel to nothing where the tail is below 1e-16.
double PowerSum(double exponent, double first, double last);

}  // namespace ratecheck::core
