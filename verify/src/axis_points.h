// A curve's points on the axis of its rate, before any logarithm is taken.
#pragma once

#include <string>
#include <vector>

#include "log_curve.h"

namespace ratecheck::internal {

struct AxisPoint {
  double t;
  Point point;                          // Less any declared floor.
  std::vector<Influence> table_errors;  // For a point without runs, in the value's own units.
};

// By rising t. These two throw Undecidable.
std::vector<AxisPoint> PlaceOnAxis(const Curve& curve, const Declarations& declared);
// The fall between neighbours per unit of t, seed by seed. A constant floor cancels in it.
std::vector<AxisPoint> Differences(const std::vector<AxisPoint>& placed);

// Negates values that are negative wherever their sign is clear, and returns whether it did.
bool TakeSizesOfNegatives(std::vector<AxisPoint>& placed);

// These two leave out sizes that have no logarithm for a harmless reason, and return their number.
// Errors of exactly zero after a long fall.
std::size_t LeaveOutRoundedZeros(std::vector<AxisPoint>& placed);
// Means that their noise leaves indistinguishable from zero.
std::size_t LeaveOutLostInNoise(std::vector<AxisPoint>& placed, const Declarations& declared);

}  // namespace ratecheck::internal
