// R seeds give the m slopes a sample covariance S with only f = R - 1 degrees of freedom. For small
// f it shows combinations of slopes that have almost no noise by luck, and a fit would rest on just
// those. So S is shrunk towards a model K with few parameters:
//
//   N = (f S + 2 m K) / (f + 2 m).
//
// In the model, z = ln(mean) has Cov(z_i, z_j) = sigma_i sigma_j rho(|t_i - t_j|). The level sigma
// varies slowly with the size. The correlation rho is one of a list, and K is the mean over that
// list, weighted by the Wishart likelihood of S, whose logarithm is -f/2 (ln det K + tr K^-1 S).
#include "rates/local_slopes.h"

#include <algorithm>
#include <cmath>

namespace ratecheck::internal {
namespace {

// rho(d) = (1 - nugget) Matern(d / length) for d > 0.
struct Correlation {
  double length;  // In t. The checkpoints of one run of SGD have about 1.
  bool smooth;    // Matern's of order 3/2, as of averages or of problems drawn at random; else 1/2.
  double nugget;  // The share of the variance that no two sizes have in common.

  double operator()(double distance) const {
    if (distance == 0) return 1;
    const double d = distance / length;
    return (1 - nugget) * (smooth ? 1 + d : 1) * std::exp(-d);
  }
};

std::vector<Correlation> Correlations() {
  std::vector<Correlation> all = {{1, false, 1}};
  for (const double nugget : {1e-4, 0.02, 0.3}) {
    for (const double length : {0.3, 0.8, 2.0, 8.0}) all.push_back({length, false, nugget});
    for (const double length : {0.25, 0.8, 4.0}) all.push_back({length, true, nugget});
  }
  return all;
}

// The covariance of the slopes, from `of_z(i, j)`, that of the points at `t`.
template <typename Function>
SymmetricMatrix OfSlopes(const Vector& t, Function of_z) {
  SymmetricMatrix z(t.size());
  for (std::size_t i = 0; i < t.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) z(i, j) = of_z(i, j);
  }
  SymmetricMatrix slopes(t.size() - 1);
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      slopes(i, j) = (z(i, j) - z(i + 1, j) - z.At(i, j + 1) + z(i + 1, j + 1)) /
                     ((t[i] - t[i + 1]) * (t[j] - t[j + 1]));
    }
    slopes(i, i) = std::max(slopes(i, i), 0.0);
  }
  return slopes;
}

// sigma at each point: a kernel mean of what each slope's variance implies, over as many
// neighbours as it takes to make up for few seeds.
Vector Levels(const Vector& t, const SymmetricMatrix& sample, const Correlation& rho,
              double freedom) {
  constexpr double kBandwidthAtOneDegree = 10;
  Vector implied(sample.size());
  for (std::size_t j = 0; j < implied.size(); ++j) {
    const double gap = t[j] - t[j + 1];
    implied[j] = sample(j, j) * gap * gap / (2 - 2 * rho(gap));
  }
  // Slope j lies half a step from the points j and j + 1, which get the weight 1 from it.
  Vector kernel(t.size());
  for (std::size_t d = 0; d < kernel.size(); ++d) {
    kernel[d] =
        std::exp(-std::pow(static_cast<double>(d) * freedom / kBandwidthAtOneDegree, 2) / 2);
  }
  Vector levels(t.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    double weights = 0;
    for (std::size_t j = 0; j < implied.size(); ++j) {
      const double weight = kernel[j < i ? i - 1 - j : j - i];
      levels[i] += weight * implied[j];
      weights += weight;
    }
    levels[i] = std::sqrt(levels[i] / weights);
  }
  return levels;
}

// ln det K + tr K^-1 S. A ridge on both keeps it finite where some slopes have no noise.
double Deviance(SymmetricMatrix model, SymmetricMatrix sample, double ridge) {
  const std::size_t count = model.size();
  for (std::size_t i = 0; i < count; ++i) {
    model(i, i) += ridge;
    sample(i, i) += ridge;
  }
  if (model.Factor() < count) return HUGE_VAL;
  // With K = L L', row i of `half` is column i of L^-1 S.
  std::vector<Vector> half(count, Vector(count));
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < count; ++k) model.Solve(k, sample.At(k, i), half[i]);
  }
  double deviance = 0;
  Vector whitened(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k <= i; ++k) model.Solve(k, half[k][i], whitened);
    deviance += 2 * std::log(model(i, i)) + whitened[i];
  }
  return deviance;
}

}  // namespace

SlopeNoise NoiseOfSlopes(const LogCurve& curve) {
  const std::size_t count = curve.points.size() - 1;
  const auto point = [&](std::size_t i) -> const LogPoint& { return curve.points[count - i]; };
  Vector t(count + 1);
  for (std::size_t i = 0; i <= count; ++i) t[i] = point(i).t;
  const SymmetricMatrix sample =
      OfSlopes(t, [&](std::size_t i, std::size_t j) { return Covariance(point(i), point(j)); });
  const double freedom = curve.degrees_of_freedom;
  double largest = 0;
  for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, sample(i, i));
  if (std::isinf(freedom) || largest == 0) return {sample, freedom};

  std::vector<SymmetricMatrix> models;
  Vector deviances;
  for (const Correlation& rho : Correlations()) {
    const Vector sigma = Levels(t, sample, rho, freedom);
    models.push_back(OfSlopes(
        t, [&](std::size_t i, std::size_t j) { return sigma[i] * sigma[j] * rho(t[j] - t[i]); }));
    deviances.push_back(Deviance(models.back(), sample, 1e-8 * largest));
  }
  // Skewed runs say less than Gaussian ones, so the likelihood counts half.
  const double least = std::ranges::min(deviances);
  Vector weights;
  double sum = 0;
  for (const double deviance : deviances) {
    sum += weights.emplace_back(std::exp(-freedom / 4 * (deviance - least)));
  }
  const auto slopes = static_cast<double>(count);
  const double own_share = freedom / (freedom + 2 * slopes);
  SymmetricMatrix shrunk(count);
  shrunk.Add(sample, own_share);
  for (std::size_t k = 0; k < models.size(); ++k) {
    shrunk.Add(models[k], (1 - own_share) * weights[k] / sum);
  }
  // Neighbouring slopes are not independent witnesses of the level, so m count as m^(3/4).
  return {shrunk, freedom * std::pow(slopes, 0.75)};
}

}  // namespace ratecheck::internal
