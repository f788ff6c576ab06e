// Eigen's dense matrices, whose products go to BLAS.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <vector>

#include "ratecheck/core/blas.h"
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

template <typename Real>
struct Eigensystem {
  Eigen::VectorX<Real> values;  // Rising.
  Matrix<Real> vectors;

  // Reads the lower triangle.
  explicit Eigensystem(Matrix<Real> symmetric)
      : values(symmetric.rows()), vectors(std::move(symmetric)) {
    Diagonalize(Entries(vectors), Entries(values));
  }
};

// factor factor' in the lower triangle.
inline Matrix<double> LowerGram(const Matrix<double>& factor) {
  Matrix<double> gram = Matrix<double>::Zero(factor.rows(), factor.rows());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(factor);
  return gram;
}

// Reads the lower triangle.
inline double SymmetricNorm(Matrix<double> symmetric) {
  Eigen::VectorXd values(symmetric.rows());
  EigenvaluesOnly(Entries(symmetric), Entries(values));
  return values.cwiseAbs().maxCoeff();
}

}  // namespace ratecheck::core
