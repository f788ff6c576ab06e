// The second moments C = E z z' of one coordinate under a linear rule. One step takes z to
// z + D z + b xi, where xi is the gradient's noise, and so adds to C
//
//   F(C) = D C + C D' + D C D' + var(xi) b b'.
//
// The first entry of z is the error in the weight times the root of the eigenvalue, so that C_00 is
// the coordinate's share of the risk. Forming F from D, and not from I + D, keeps a rate of 1e-60.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

namespace ratecheck::core {

template <std::size_t kOrder>
struct SecondMoments {
  static constexpr std::size_t kSize = kOrder * (kOrder + 1) / 2;
  using Packed = std::array<double, kSize>;  // The lower triangle, by row.
  using Vector = std::array<double, kOrder>;
  using Square = std::array<Vector, kOrder>;

  static constexpr std::size_t Place(std::size_t r, std::size_t s) {
    return r >= s ? r * (r + 1) / 2 + s : s * (s + 1) / 2 + r;
  }

  // var(xi) = own C_00 + common (the noise that all coordinates feel).
  struct Dynamics {
    Square d = {};
    Vector b = {};
    double own = 0;
    double common = 0;
  };

  static Packed Outer(const Vector& v, double factor) {
    Packed product = {};
    for (std::size_t r = 0; r < kOrder; ++r) {
      for (std::size_t s = 0; s <= r; ++s) product[Place(r, s)] = factor * v[r] * v[s];
    }
    return product;
  }

  // C <- C + share F(C).
  static void Step(const Dynamics& f, double noise, double share, Packed& c) {
    Square dc = {};
    for (std::size_t r = 0; r < kOrder; ++r) {
      for (std::size_t p = 0; p < kOrder; ++p) {
        for (std::size_t s = 0; s < kOrder; ++s) dc[r][s] += f.d[r][p] * c[Place(p, s)];
      }
    }
    const double variance = f.own * c[0] + f.common * noise;
    for (std::size_t r = 0; r < kOrder; ++r) {
      for (std::size_t s = 0; s <= r; ++s) {
        double change = dc[r][s] + dc[s][r] + variance * f.b[r] * f.b[s];
        for (std::size_t q = 0; q < kOrder; ++q) change += dc[r][q] * f.d[s][q];
        c[Place(r, s)] += share * change;
      }
    }
  }

  // Replaces each right side R by the C with C - length F(C) = R, without the common noise.
  template <std::size_t kSides>
  static void Resolve(const Dynamics& f, double length, std::array<Packed, kSides>& sides) {
    std::array<Packed, kSize> rows = ImplicitSystem(f, length);
#pragma GCC unroll 15
    for (std::size_t k = 0; k < kSize; ++k) {
      std::size_t pivot = k;
      for (std::size_t r = k + 1; r < kSize; ++r)
        pivot = std::abs(rows[r][k]) > std::abs(rows[pivot][k]) ? r : pivot;
      if (pivot != k) {
        std::swap(rows[k], rows[pivot]);
        for (Packed& side : sides) std::swap(side[k], side[pivot]);
      }
      rows[k][k] = 1 / rows[k][k];
      for (std::size_t r = k + 1; r < kSize; ++r) {
        if (rows[r][k] == 0) continue;
        const double factor = rows[r][k] * rows[k][k];
        for (std::size_t j = k + 1; j < kSize; ++j) rows[r][j] -= factor * rows[k][j];
        for (Packed& side : sides) side[r] -= factor * side[k];
      }
    }
    for (Packed& side : sides) SubstituteBack(rows, side);
  }

  // Of the first `order` rows and columns, by Cholesky's method.
  static bool IsPositiveDefinite(Packed c, std::size_t order) {
    for (std::size_t k = 0; k < order; ++k) {
      if (!(c[Place(k, k)] > 0)) return false;
      for (std::size_t r = k + 1; r < order; ++r) {
        for (std::size_t s = k + 1; s <= r; ++s)
          c[Place(r, s)] -= c[Place(r, k)] * c[Place(s, k)] / c[Place(k, k)];
      }
    }
    return true;
  }

 private:
  static std::array<Packed, kSize> ImplicitSystem(const Dynamics& f, double length) {
    std::array<Packed, kSize> rows = {};
    for (std::size_t r = 0; r < kOrder; ++r) {
      for (std::size_t s = 0; s <= r; ++s) {
        Packed& row = rows[Place(r, s)];
        for (std::size_t p = 0; p < kOrder; ++p) {
          row[Place(p, s)] -= length * f.d[r][p];
          row[Place(r, p)] -= length * f.d[s][p];
          for (std::size_t q = 0; q < kOrder; ++q)
            row[Place(p, q)] -= length * f.d[r][p] * f.d[s][q];
        }
        row[0] -= length * f.own * f.b[r] * f.b[s];
        row[Place(r, s)] += 1;
      }
    }
    return rows;
  }

  // The diagonal holds reciprocals.
  static void SubstituteBack(const std::array<Packed, kSize>& rows, Packed& side) {
#pragma GCC unroll 15
    for (std::size_t left = kSize; left > 0; --left) {
      const std::size_t k = left - 1;
      for (std::size_t j = k + 1; j < kSize; ++j) side[k] -= rows[k][j] * side[j];
      side[k] *= rows[k][k];
    }
  }
};

}  // namespace ratecheck::core
