// Eigen's dense matrices. Their products and decompositions go to OpenBLAS, on one thread, through
// the few functions here, since each product that Eigen compiles costs a second of the build.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <vector>

#include <algorithm>
#include <map>
#include "ratecheck/core/gaussian.h"

namespace ratecheck::core {

using Eigen::Index;

template <typename Real>
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;

// Of a matrix, or of whole columns of one.
template <typename Columns>
auto Entries(Columns&& columns) {
  return std::span(columns.data(), static_cast<std::size_t>(columns.size()));
}

inline auto AsVector(std::span<const double> values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}
inline auto AsVector(std::vector<double>& values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

template <typename Real = double>
Matrix<Real> GaussianMatrix(Index rows, Index columns, GaussianStream& stream) {
  Matrix<Real> matrix(rows, columns);
  stream.Fill(Entries(matrix));
  return matrix;
}

// A matrix, a block of one, or the transpose of either.
template <typename Real>
struct Operand {
  Operand(const auto& matrix)  // NOLINT(*-explicit-*): any of those converts.
      : data(matrix.data()),
        rows(static_cast<int>(matrix.rows())),
        columns(static_cast<int>(matrix.cols())),
        stride(std::max(static_cast<int>(matrix.outerStride()), 1)),
        transposed(matrix.IsRowMajor) {}

  const Real* data;
  int rows;
  int columns;
  int stride;
  bool transposed;
};

// Of a symmetric matrix, only the lower triangle is read or written.
template <typename Real>
struct Blas {
  using Target = Eigen::Ref<Matrix<Real>>;
  // C <- A B + kept C.
  static void Multiply(Operand<Real> a, Operand<Real> b, Target c, Real kept = 0);
  // C <- C + weight A A'.
  static void AddGram(Operand<Real> a, Target c, Real weight = 1);
  // B <- L B, for the lower triangle of L's first rows.
  static void MultiplyByTriangle(const Matrix<Real>& triangle, Target b);
  // r S r' for each row r.
  static Eigen::VectorXd QuadraticForms(const Matrix<Real>& rows, const Matrix<Real>& symmetric);
};

// By divide and conquer. Without the vectors it is several times faster.
template <typename Real = double>
struct Eigensystem {
  explicit Eigensystem(Matrix<Real> symmetric, bool with_vectors = true);

  Eigen::VectorX<Real> values;  // Rising.
  Matrix<Real> vectors;
};

Matrix<double> Product(Operand<double> a, Operand<double> b);
// A A' in the lower triangle.
Matrix<double> LowerGram(Operand<double> a);
double SymmetricNorm(Matrix<double> symmetric);
// The shortest x that minimizes |A x - b|.
std::vector<double> LeastSquaresOfLeastNorm(Matrix<double> a, std::span<const double> b);
// U V' of the singular value decomposition.
Matrix<double> NearestOrthogonal(Matrix<double> square);

// Ridge regression on one set of features X, with a column for each sample.
class RidgeFit {
 public:
  explicit RidgeFit(Matrix<double> features) : features_(std::move(features)) {}

  [[nodiscard]] const Matrix<double>& features() const { return features_; }
  // A row y of labels gives the row y X' (X X' + ridge I)^-1.
  Matrix<double> Ridge(double ridge, const Matrix<double>& labels);

 private:
  Matrix<double> features_;
  std::map<double, Matrix<double>> factors_;  // Cholesky's, by ridge. Empty where there is none.
};

}  // namespace ratecheck::core
