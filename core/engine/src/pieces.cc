#include "ratecheck/core/pieces.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ratecheck::core {
namespace {

// Gauss's rule of three points, for a sum over whole numbers.
std::array<WeightedPoint, 3> GaussPoints(double before, double count) {
  const double middle = before + (count + 1) / 2;
  const double reach = std::sqrt((3 * count * count - 7) / 20);
  const double outer = count * (count * count - 1) / (24 * reach * reach);
  return {{{middle - reach, outer}, {middle, count - 2 * outer}, {middle + reach, outer}}};
}

// Past 2^53 adding 1 changes nothing.
double NumberAfter(double before) { return std::max(before + 1, std::nextafter(before, HUGE_VAL)); }

// No summand changes by more than a factor of 2, a parabola through the inside gives the ends, and
// nothing can hide between those points.
bool IsSmooth(double before, double count, const Summands& summands) {
  constexpr double kMostMisfit = 0.015;
  constexpr double kNegligible = 1e-250;
  const auto points = GaussPoints(before, count);
  const std::array places = {NumberAfter(before), points[0].at, points[1].at, points[2].at,
                             before + count};
  const std::vector<double> branches = summands.branches(places[0]);
  std::array<std::vector<double>, 5> values;
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (summands.branches(places[k]) != branches) return false;
    values[k] = summands.values(places[k]);
  }
  const double x = (count - 1) / 2 / std::sqrt((3 * count * count - 7) / 20);
  for (std::size_t j = 0; j < values[0].size(); ++j) {
    std::array<double, 5> h = {};
    for (std::size_t k = 0; k < h.size(); ++k)
      h[k] = std::copysign(1.0, values[2][j]) * values[k][j];
    const auto [least, most] = std::ranges::minmax(h);
    if (std::max(most, -least) < kNegligible) continue;
    const double even = h[2] + x * x * ((h[1] + h[3]) / 2 - h[2]);
    const double odd = x * (h[3] - h[1]) / 2;
    const double misfit = std::max(std::abs(even - odd - h[0]), std::abs(even + odd - h[4]));
    if (most > 2 * least || misfit > kMostMisfit * most) return false;
  }
  return !summands.may_hide_detail({places.front(), places.back()});
}

// The last number up to `end` that takes the same branches as the one after `before`.
double EndOfBranch(double before, double end, const Summands& summands) {
  double same = NumberAfter(before);
  const std::vector<double> branches = summands.branches(same);
  if (same >= end || summands.branches(end) == branches) return end;
  while (true) {
    const double middle = std::floor((same + end) / 2);
    if (middle <= same || middle >= end) return same;
    (summands.branches(middle) == branches ? same : end) = middle;
  }
}

// With this many terms summed directly, the next Euler-Maclaurin term is below 1e-13 of the sum.
constexpr int kDirectTerms = 100;

}  // namespace

std::optional<std::vector<Piece>> CutIntoPieces(double last, const Summands& summands,
                                                const std::function<double(double)>& widest,
                                                std::size_t most) {
  std::vector<Piece> pieces;
  // Pieces grow by steps, so that a wave is met at its own length and cannot slip between points.
  double room = 4;
  for (double before = 0; before < last;) {
    if (pieces.size() == most) return std::nullopt;
    const double least = std::max(3.0, before * 0x1p-48);
    const double wanted = std::floor(std::max(least, std::min(widest(before), room)));
    double end = EndOfBranch(before, std::min(last, before + wanted), summands);
    while (end - before > 2 * least && !IsSmooth(before, end - before, summands)) {
      end = std::floor((before + end) / 2);
      room = end - before;
    }
    room = std::max(room, 3 * (end - before));
    pieces.push_back(
        {before, NumberAfter(before), end,
         end == last || summands.branches(end) != summands.branches(NumberAfter(end))});
    before = end;
  }
  return pieces;
}

std::vector<Piece> Subdivided(const std::vector<Piece>& pieces, int parts) {
  std::vector<Piece> finer;
  for (const Piece& piece : pieces) {
    double before = piece.before;
    for (int k = 1; k < parts; ++k) {
      const double end = piece.before + std::floor(piece.count() * k / parts);
      if (end <= before || end >= piece.end) continue;
      finer.push_back({before, NumberAfter(before), end, false});
      before = end;
    }
    finer.push_back({before, NumberAfter(before), piece.end, piece.ends_branch});
  }
  return finer;
}

std::optional<std::vector<WeightedPoint>> QuadratureRule(double last, const Summands& summands,
                                                         const Resolution& resolution) {
  constexpr std::size_t kMostPieces = 20000;
  // They narrow again towards the end, since the slowest coordinates can be all that is left.
  const auto widest = [&](double before) {
    return std::min(before, std::max((last - before) / 2, 2e-4 * last));
  };
  const auto pieces = CutIntoPieces(last, summands, widest, kMostPieces);
  if (!pieces) return std::nullopt;
  std::vector<WeightedPoint> points;
  for (const Piece& piece : Subdivided(*pieces, resolution.parts)) {
    const double count = piece.count();
    if (count <= 6) {
      for (int k = 0; k < count; ++k)
        points.push_back({piece.before + k + 1, std::min(1.0, count - k)});
    } else if (resolution.is_of_lower_order) {
      // Gauss's rule of two points.
      const double reach = std::sqrt((count * count - 1) / 12);
      for (const double side : {-reach, reach})
        points.push_back({piece.before + (count + 1) / 2 + side, count / 2});
    } else {
      std::ranges::copy(GaussPoints(piece.before, count), std::back_inserter(points));
    }
  }
  return points;
}

double PowerSum(double exponent, double first, double last) {
  const double s = exponent;
  double sum = 0;
  for (int i = 0; i < kDirectTerms && first + i <= last; ++i) sum += std::pow(first + i, -s);
  const double from = first + kDirectTerms;
  if (from > last) return sum;

  const double span = std::log(last / from);
  const double integral =
      std::pow(from, 1 - s) * (s == 1 ? span : std::expm1((1 - s) * span) / (1 - s));
  const auto derivatives = [s](double x) {
    return s * std::pow(x, -s - 1) / 12 - s * (s + 1) * (s + 2) * std::pow(x, -s - 3) / 720;
  };
  return sum + integral + (std::pow(from, -s) + std::pow(last, -s)) / 2 + derivatives(from) -
         derivatives(last);
}

}  // namespace ratecheck::core
