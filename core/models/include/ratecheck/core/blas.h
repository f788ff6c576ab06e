// The parts of OpenBLAS that Eigen does not reach.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace ratecheck::core {

// The kernel that was chosen for this processor.
[[nodiscard]] std::string BlasKernel();
// The release of OpenBLAS and how it was built.
[[nodiscard]] std::string BlasBuild();

// Replicates already occupy every core, and a sum split over threads would round differently.
// Each thread calls this before it uses BLAS.
void UseOneBlasThread();

// B <- L B in place, for the lower triangle L of order `rows` and a `rows` x `columns` matrix
// B. Each stride is the distance between columns.
template <typename Real>
void MultiplyByLowerTriangle(const Real* triangle, std::ptrdiff_t triangle_stride, Real* matrix,
                             std::ptrdiff_t stride, std::ptrdiff_t rows, std::ptrdiff_t columns);

// Replaces a symmetric matrix, given by its lower triangle, with its unit eigenvectors, and writes
// the eigenvalues in rising order. Divide and conquer, many times faster than Eigen's QR steps.
void Diagonalize(std::span<float> matrix, std::span<float> eigenvalues);
void Diagonalize(std::span<double> matrix, std::span<double> eigenvalues);

// The eigenvalues alone, which is several times faster. Overwrites the matrix.
void EigenvaluesOnly(std::span<double> matrix, std::span<double> eigenvalues);

// The shortest x that minimizes |A x - b|, for A stored by column. Overwrites A.
std::vector<double> LeastSquaresOfLeastNorm(std::span<double> matrix,
                                            std::span<const double> right);

// Replaces a square matrix by U V' of its singular value decomposition.
void ReplaceByNearestOrthogonal(std::span<double> matrix, std::size_t order);

}  // namespace ratecheck::core
