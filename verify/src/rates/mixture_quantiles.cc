// Reads intervals off the weighted Gaussians that explanations.cc has found.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "rates/explanations.h"

namespace ratecheck::internal {

// Thousands of explanations give nearly the same Gaussian. Those within a tenth in spread and half
// a spread in place become one of the same mean and variance, to make quantiles cheap.
void Mixture::MergeAlike() {
  const double centre = Heaviest().limit;
  std::map<std::pair<double, double>, std::array<double, 3>> moments;
  for (const Explanation& e : explanations_) {
    const double off = e.limit - centre;
    auto& [weight, first, second] =
        moments[{std::round(10 * std::log(e.spread)), std::round(2 * off / e.spread)}];
    weight += e.weight;
    first += e.weight * off;
    second += e.weight * (off * off + e.spread * e.spread);
  }
  for (const auto& item : moments) {
    const auto [weight, first, second] = item.second;
    const double off = first / weight;
    gaussians_.push_back({weight, centre + off, std::sqrt(second / weight - off * off)});
  }
}

// Newton's method on the logarithm of the nearer tail, kept inside a bracket.
double Mixture::Quantile(double share) const {
  constexpr double kReach = 4;  // Times the root of 2, in standard deviations.
  constexpr double kCloseEnough = 1e-2;
  constexpr int kMostSteps = 100;
  const double side = share < 0.5 ? -1 : 1;
  const double wanted = std::min(share, 1 - share);
  const Gaussian heaviest = std::ranges::max(gaussians_, {}, &Gaussian::weight);
  double low = -HUGE_VAL;
  double high = -low;
  double x = side * heaviest.limit + heaviest.spread * std::sqrt(-2 * std::log(wanted));
  double stride = heaviest.spread;
  for (int step = 0; step < kMostSteps; ++step) {
    double tail = 0;
    double density = 0;
    for (const Gaussian& e : gaussians_) {
      const double z = (x - side * e.limit) / (e.spread * std::numbers::sqrt2);
      if (std::abs(z) > kReach) {
        tail += z < 0 ? e.weight : 0;
        continue;
      }
      tail += e.weight * std::erfc(z) / 2;
      density += e.weight * std::exp(-z * z) / e.spread;
    }
    const double excess = std::log(tail / wanted);
    (excess > 0 ? low : high) = x;
    const double next =
        x + excess * tail / density * std::numbers::sqrt2 / std::numbers::inv_sqrtpi;
    stride *= 4;
    const bool inside = std::max(low, x - stride) <= next && next <= std::min(high, x + stride);
    if (inside && std::abs(excess) < kCloseEnough) return side * next;
    x = inside ? next : std::clamp((low + high) / 2, x - stride, x + stride);
  }
  return side * x;
}

Interval Mixture::Wide() const {
  constexpr double kMostMargin = 0.08;
  const Interval least = Central(0.005);
  const Interval most = Central(0.001);
  return {std::max(most.lower, least.lower - kMostMargin),
          std::min(most.upper, least.upper + kMostMargin)};
}

const Explanation& Mixture::Heaviest() const {
  return *std::ranges::max_element(explanations_, {}, &Explanation::weight);
}

}  // namespace ratecheck::internal
