// Small least-squares problems. Not part of the public API.
#pragma once

#include <array>
#include <vector>

namespace ratecheck::internal {

// The x with A x = b for a symmetric A, by elimination without pivoting. An unknown that the
// earlier ones leave no room for stays 0.
std::vector<double> SolveSymmetric(std::vector<std::vector<double>> a, std::vector<double> b);

// Least squares in powers of x less its mean, of the degree 1 or 2.
struct Polynomial {
  Polynomial(const std::vector<double>& x, const std::vector<double>& y, std::size_t degree);

  [[nodiscard]] double At(double x) const {
    return coefficients[0] + (x - centre) * (coefficients[1] + (x - centre) * coefficients[2]);
  }

  double centre = 0;
  std::array<double, 3> coefficients = {};
  double spread = 0;   // The sum of (x - centre)^2.
  double squares = 0;  // That of the squared residuals.
};

}  // namespace ratecheck::internal
