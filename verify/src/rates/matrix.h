// The little linear algebra that the library needs, which spares its users a dependency.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace ratecheck::internal {

using Vector = std::vector<double>;

// Keeps the lower triangle only, row by row.
class SymmetricMatrix {
 public:
  explicit SymmetricMatrix(std::size_t size) : size_(size), cells_(size * (size + 1) / 2) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  // For column <= row.
  double& operator()(std::size_t row, std::size_t column) { return cells_[Index(row, column)]; }
  double operator()(std::size_t row, std::size_t column) const {
    return cells_[Index(row, column)];
  }
  // In either order.
  [[nodiscard]] double At(std::size_t i, std::size_t j) const {
    return cells_[i < j ? Index(j, i) : Index(i, j)];
  }

  // The leading block of so many rows.
  void KeepFirst(std::size_t size) { cells_.resize(Index(size_ = size, 0)); }

  void Add(const SymmetricMatrix& other, double factor = 1) {
    for (std::size_t i = 0; i < cells_.size(); ++i) cells_[i] += factor * other.cells_[i];
  }

  // Adds the covariance of `shape` times a Gaussian of standard deviation `size`.
  void AddTerm(const Vector& shape, double size) {
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j <= i; ++j) (*this)(i, j) += size * size * shape[i] * shape[j];
    }
  }

  // Turns the first rows into those of the Cholesky factor L, and returns how many. It stops at a
  // row whose pivot round-off has taken.
  std::size_t Factor() {
    constexpr double kLeastPivot = 1e-13;
    for (std::size_t i = 0; i < size_; ++i) {
      double* row = &cells_[Index(i, 0)];
      for (std::size_t j = 0; j < i; ++j) row[j] = Eliminate(j, row);
      double pivot = row[i];
      for (std::size_t k = 0; k < i; ++k) pivot -= row[k] * row[k];
      if (!(pivot > kLeastPivot * row[i])) return i;
      row[i] = std::sqrt(pivot);
    }
    return size_;
  }

  // After Factor: solves row `row` of L x = b, given that entry of b and the earlier ones of x.
  double Solve(std::size_t row, double b, Vector& x) const {
    x[row] = b;
    return x[row] = Eliminate(row, x.data());
  }

 private:
  double Eliminate(std::size_t row, const double* x) const {
    const double* factor = &cells_[Index(row, 0)];
    double rest = x[row];
    for (std::size_t k = 0; k < row; ++k) rest -= factor[k] * x[k];
    return rest / factor[row];
  }

  static std::size_t Index(std::size_t row, std::size_t column) {
    return row * (row + 1) / 2 + column;
  }

  std::size_t size_;
  std::vector<double> cells_;
};

}  // namespace ratecheck::internal
