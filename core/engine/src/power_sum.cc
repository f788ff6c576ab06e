#include "ratecheck/core/power_sum.h"

#include <cmath>

namespace ratecheck::core {
namespace {

// With this many terms summed directly, the next Euler-Maclaurin term is below 1e-13 of the sum.
constexpr int kDirectTerms = 100;

}  // namespace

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
