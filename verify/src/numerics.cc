#include "ratecheck/verify/statistics.h"

#include <cmath>

namespace ratecheck::internal {

std::vector<double> SolveSymmetric(std::vector<std::vector<double>> a, std::vector<double> b) {
  constexpr double kLeastPivot = 1e-13;
  std::vector<double> diagonal(b.size());
  for (std::size_t k = 0; k < b.size(); ++k) diagonal[k] = std::abs(a[k][k]);
  for (std::size_t k = 0; k < b.size(); ++k) {
    if (!(std::abs(a[k][k]) > kLeastPivot * diagonal[k])) a[k][k] = HUGE_VAL;
    for (std::size_t row = 0; row < b.size(); ++row) {
      const double factor = row == k ? 0 : a[row][k] / a[k][k];
      for (std::size_t column = k + 1; column < b.size(); ++column)
        a[row][column] -= factor * a[k][column];
      b[row] -= factor * b[k];
    }
  }
  for (std::size_t k = 0; k < b.size(); ++k) b[k] /= a[k][k];
  return b;
}

// By the normal equations: the sum over j of (sum of u^(j + k)) c_j is the sum of u^k y.
Polynomial::Polynomial(const std::vector<double>& x, const std::vector<double>& y,
                       std::size_t degree) {
  for (const double place : x) centre += place / static_cast<double>(x.size());
  std::vector moments(degree + 1, std::vector<double>(degree + 1));
  std::vector<double> products(degree + 1);
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t k = 0; k <= degree; ++k) {
      products[k] += std::pow(x[i] - centre, k) * y[i];
      for (std::size_t j = 0; j <= degree; ++j) moments[k][j] += std::pow(x[i] - centre, j + k);
    }
  }
  spread = moments[1][1];
  std::ranges::copy(SolveSymmetric(moments, products), coefficients.begin());
  for (std::size_t i = 0; i < x.size(); ++i) squares += std::pow(At(x[i]) - y[i], 2);
}

}  // namespace ratecheck::internal
