#include "distributions.h"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace ratecheck::internal {
namespace {

// By default Boost computes in long double, several times slower for digits that nothing uses.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Binomial = boost::math::binomial_distribution<double, InDouble>;

}  // namespace

double StudentQuantile(double degrees_of_freedom, double tail) {
  if (std::isinf(degrees_of_freedom)) {
    return -quantile(boost::math::normal_distribution<double, InDouble>(), tail);
  }
  return -quantile(boost::math::students_t_distribution<double, InDouble>(degrees_of_freedom),
                   tail);
}

Interval BinomialBounds(double successes, double trials, double tail) {
  return {Binomial::find_lower_bound_on_p(trials, successes, tail),
          Binomial::find_upper_bound_on_p(trials, successes, tail)};
}

std::size_t BinomialLowerRank(std::size_t trials, double probability, double tail) {
  const Binomial count(static_cast<double>(trials), probability);
  std::size_t rank = 0;
  for (std::size_t step = trials; step > 0; step /= 2) {
    while (rank + step <= trials && cdf(count, static_cast<double>(rank + step - 1)) <= tail) {
      rank += step;
    }
  }
  return rank;
}

}  // namespace ratecheck::internal
