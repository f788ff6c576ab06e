// The parts of OpenBLAS that Eigen does not reach.
#pragma once

#include <span>

namespace ratecheck::core {

// Replicates already occupy every core, and a sum split over threads would round differently.
void UseOneBlasThread();

// Replaces a symmetric matrix, given by its lower triangle, with its unit eigenvectors, and writes
// the eigenvalues in rising order. Divide and conquer, many times faster than Eigen's QR steps.
void Diagonalize(std::span<float> matrix, std::span<float> eigenvalues);
void Diagonalize(std::span<double> matrix, std::span<double> eigenvalues);

}  // namespace ratecheck::core
