#include "curves/distributions.h"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace ratecheck::internal {
namespace {

// By default Boost computes in long double, several times slower for digits that nothing uses.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Binomial = boost::math::binomial_distribution<double, InDouble>;

// Beyond this a mean needs thousands of runs in any case, and those show their own skewness.
constexpr double kMostAssumedSkewness = 20;

double SampleSkewness(const Point& point) {
  const auto count = static_cast<double>(point.runs.size());
  const double spread = point.estimate.standard_error * std::sqrt(count);
  if (count < 3 || !(spread > 0)) return 0;
  double cubes = 0;
  for (const Replicate& run : point.runs) {
    const double z = (run.value - point.estimate.mean) / spread;
    cubes += z * z * z;
  }
  return cubes * count / ((count - 1) * (count - 2));
}

// A sample of n has a skewness below sqrt(n) whatever its law. So runs of one sign are taken to be
// at least as skewed as the lognormal law of their mean and spread, which few runs understate.
double AssumedSkewness(const Point& point) {
  const auto count = static_cast<double>(point.runs.size());
  if (count < 3 || !(point.estimate.standard_error > 0)) return 0;
  const auto [least, most] = std::ranges::minmax(point.runs, {}, &Replicate::value);
  if (least.value < 0 && most.value > 0) return 0;
  const double variation =
      (1 + 3 / count) * point.estimate.standard_error * std::sqrt(count) / point.estimate.mean;
  return std::clamp(variation * (3 + variation * variation), -kMostAssumedSkewness,
                    kMostAssumedSkewness);
}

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

// The size whose runs look tamest is the likeliest to have missed its tail, so none gets less than
// the mean over the sizes. Its own skewness counts as far as it stands out of its noise.
std::vector<Skew> SkewsOf(const Curve& curve) {
  const auto sizes = static_cast<double>(curve.points().size());
  std::vector<Skew> skews;
  double mean_seen = 0;
  double mean_assumed = 0;
  for (const Point& point : curve.points()) {
    const double seen = SampleSkewness(point);
    const double assumed = AssumedSkewness(point);
    const double noise = std::sqrt(6 / std::max(static_cast<double>(point.runs.size()), 1.0));
    skews.push_back({std::max(-seen - noise, -assumed), std::max(seen - noise, assumed)});
    mean_seen += seen / sizes;
    mean_assumed += assumed / sizes;
  }
  for (Skew& skew : skews) {
    skew = {std::max({skew.below, -mean_seen, -mean_assumed, 0.0}),
            std::max({skew.above, mean_seen, mean_assumed, 0.0})};
  }
  return skews;
}

// If the true mean lies d higher, the spread is higher by skewness * d / 2, as in any exponential
// family. Solving d = quantile * standard error at that spread gives the factor 1 / (1 - a). Its
// first two terms in the exponent keep a far bound within reach of a moderate number of runs.
double Widening(double skewness, double quantile, double runs) {
  constexpr double kOpenFrom = 2;
  // Beyond this, Student's quantile speaks of the spread of a few runs, and not of their mean.
  constexpr double kMostQuantile = 3.5;
  if (skewness == 0) return 1;
  const double a = skewness * std::min(quantile, kMostQuantile) / (2 * std::sqrt(runs));
  return a < kOpenFrom ? std::exp(a + a * a / 2) : HUGE_VAL;
}

}  // namespace ratecheck::internal
