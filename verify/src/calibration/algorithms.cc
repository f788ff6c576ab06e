#include "calibration/families.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

// What a few seeds can answer: whether the exponent is this multiple of a half or the next.
constexpr double kFewSeedsTolerance = 0.25;

// `start()` gives a fresh run, as a function that goes on to checkpoint k and returns the error.
template <typename Start>
Curve Record(const Sizes& sizes, std::size_t runs, Start start) {
  std::vector<Replicate> records;
  for (std::uint64_t seed = 0; seed < runs; ++seed) {
    auto advance = start();
    for (std::size_t k = 0; k < sizes.size(); ++k) records.push_back({sizes[k], seed, advance(k)});
  }
  if (runs > 1) return Curve::FromRuns(std::move(records));
  return Curve::Exact(sizes, Mapped(records, &Replicate::value));
}

// SGD on least squares with Gaussian inputs and the step 2 / (t + 20): the excess risk is 1 / t.
Algorithm DrawLeastSquares(Bits& bits) {
  const auto dimension = static_cast<std::size_t>(Whole(bits, 2, 4));
  const double start = Uniform(bits, 0.2, 2);
  return {-1, [=](Bits& own, const Sizes& sizes, std::size_t runs) {
            std::normal_distribution<double> normal;
            std::vector<double> x(dimension);
            return Record(sizes, runs, [&] {
              return [&, w = std::vector(dimension, start), t = 0](std::size_t k) mutable {
                for (; t < sizes[k]; ++t) {
                  std::ranges::generate(x, [&] { return normal(own); });
                  const double miss =
                      std::inner_product(x.begin(), x.end(), w.begin(), normal(own));
                  for (std::size_t i = 0; i < dimension; ++i) w[i] -= 2.0 / (t + 20) * miss * x[i];
                }
                return std::inner_product(w.begin(), w.end(), w.begin(), 0.0);
              };
            });
          }};
}

// Robbins and Monro's search for a quantile of the uniform law. It is off by 1 / sqrt(t).
Algorithm DrawQuantileSearch(Bits& bits) {
  const double level = Uniform(bits, 0.2, 0.8);
  const double gain = Uniform(bits, 1, 3);
  return {-0.5, [=](Bits& own, const Sizes& sizes, std::size_t runs) {
            return Record(sizes, runs, [&] {
              return [&, q = 0.0, t = 0](std::size_t k) mutable {
                for (; t < sizes[k]; ++t) {
                  q += gain / (t + 3) * (level - (Uniform(own, 0, 1) < q ? 1 : 0));
                }
                return std::abs(q - level);
              };
            });
          }};
}

template <typename Draw>
auto FewSeeds(std::size_t runs, std::size_t checkpoints, double longest, Draw draw) {
  return [=](Bits& bits) -> Specimen {
    const Algorithm algorithm = draw(bits);
    const Sizes sizes = Checkpoints(4, LogUniform(bits, 1000, longest), checkpoints);
    return {algorithm.run(bits, sizes, runs), algorithm.exponent, {}, kFewSeedsTolerance};
  };
}

// The bounds that are wrong by one power of the logarithm.
Specimen AgainstOtherLogarithms(Curve curve, double exponent, double power) {
  return {std::move(curve),
          exponent,
          {.log_power = power},
          {},
          {{Order::kBigO, exponent, {}, {.log_power = power - 1}},
           {Order::kOmega, exponent, {}, {.log_power = power + 1}}}};
}

// The draws until each of n coupons has come: n ln n, and a multiple of n.
Specimen CouponCollector(Bits& bits) {
  const Sizes sizes = Checkpoints(4, LogUniform(bits, 500, 1500), 7);
  const auto collect = [&](std::size_t k) {
    double draws = 1;
    for (int missing = 1; missing < sizes[k]; ++missing) {
      draws += 1 + std::geometric_distribution(missing / sizes[k])(bits);
    }
    return draws;
  };
  return AgainstOtherLogarithms(Record(sizes, 40, [&] { return collect; }), 1, 1);
}

// The operations of a recursion on n = 2^j that makes `calls` calls on halves, and besides those
// does n^degree (log2 n)^power work. The master theorem gives their order.
Curve Recursion(Bits& bits, double calls, double degree, double power) {
  const Sizes sizes = Geometric(2, 2, Whole(bits, 14, 30));
  double operations = Uniform(bits, 0.2, 2);
  return Record(sizes, 1, [&] {
    return [&](std::size_t k) {
      return operations = calls * operations +
                          std::pow(sizes[k], degree) * std::pow(std::log2(sizes[k]), power);
    };
  });
}

Specimen BalancedRecursion(Bits& bits) {
  const double degree = Whole(bits, 0, 3);
  const double power = Whole(bits, 0, 1);
  return AgainstOtherLogarithms(Recursion(bits, std::exp2(degree), degree, power), degree,
                                power + 1);
}

Specimen SgdWithoutALogarithm(Bits& bits) {
  const Algorithm sgd = DrawSgdOnAQuadratic(bits, 10, 1);
  return AgainstOtherLogarithms(sgd.run(bits, Checkpoints(30, 3e4, 8), 400), sgd.exponent, 0);
}

// The bounds that are wrong by less than the default tolerance.
Specimen AgainstNearMisses(Bits& bits, Curve curve, double exponent) {
  const double miss = Uniform(bits, 0.4, 0.95) * DefaultTolerance(exponent);
  return {std::move(curve),
          exponent,
          {},
          {},
          {{Order::kBigO, exponent - miss}, {Order::kOmega, exponent + miss}}};
}

// As Karatsuba's and Strassen's.
Specimen UnbalancedRecursion(Bits& bits) {
  const double degree = Whole(bits, 1, 2);
  const double calls = std::exp2(degree) * Uniform(bits, 1.5, 2);
  return AgainstNearMisses(bits, Recursion(bits, calls, degree, 0), std::log2(calls));
}

// With the eigenvalues i^-2 and a loss of i^-b in mode i, the loss falls as k^((1 - b) / 2).
Specimen DescentOnASpectrum(Bits& bits) {
  constexpr int kModes = 600;
  const double b = Uniform(bits, 1.5, 3);
  const double step = Uniform(bits, 0.3, 0.9);
  const Sizes sizes = Checkpoints(10, 1e4, 7);
  const auto loss = [&](std::size_t k) {
    // The later modes have hardly moved, so they are summed to first order, as an integral.
    const double edge = kModes + 0.5;
    double sum =
        std::pow(edge, 1 - b) * (1 / (b - 1) - 2 * sizes[k] * step / edge / edge / (b + 1));
    for (int i = 1; i <= kModes; ++i) {
      sum += std::pow(i, -b) * std::pow(1 - step / i / i, 2 * sizes[k]);
    }
    return sum;
  };
  return AgainstNearMisses(bits, Record(sizes, 1, [&] { return loss; }), (1 - b) / 2);
}

}  // namespace

Sizes Checkpoints(double first, double last, std::size_t count) {
  Sizes sizes = Geometric(first, std::pow(last / first, 1 / static_cast<double>(count - 1)), count);
  for (double& size : sizes) size = std::round(size);
  return sizes;
}

// w <- w - step_t (h w + noise) in each coordinate, with step_t = gain / (t + 10)^decay. The loss
// falls as the step does. From one checkpoint to the next, w is multiplied by a number and gets
// Gaussian noise, so the steps between them are taken once for all runs.
Algorithm DrawSgdOnAQuadratic(Bits& bits, int dimension, double decay) {
  const double gain = Uniform(bits, 0.12, 0.25) * std::pow(10, decay);
  const double start = LogUniform(bits, 0.2, 2);
  std::vector<double> h(dimension);
  std::ranges::generate(h, [&] { return Uniform(bits, 1, 4); });
  struct Leap {
    double factor = 1;
    double variance = 0;
  };
  return {-decay, [=](Bits& own, const Sizes& sizes, std::size_t runs) {
            std::vector leaps(sizes.size(), std::vector<Leap>(h.size()));
            int t = 0;
            for (std::size_t k = 0; k < sizes.size(); ++k) {
              for (; t < sizes[k]; ++t) {
                const double step = gain / (decay == 1 ? t + 10 : std::pow(t + 10, decay));
                for (std::size_t i = 0; i < h.size(); ++i) {
                  const double kept = 1 - step * h[i];
                  auto& [factor, variance] = leaps[k][i];
                  // Without the cut, a factor would end among the slow subnormal numbers.
                  factor = factor < 1e-100 ? 0 : kept * factor;
                  variance = kept * kept * variance + step * step;
                }
              }
            }
            std::normal_distribution<double> normal;
            return Record(sizes, runs, [&] {
              return [&, w = std::vector(h.size(), start)](std::size_t k) mutable {
                double loss = 0;
                for (std::size_t i = 0; i < h.size(); ++i) {
                  w[i] = leaps[k][i].factor * w[i] + std::sqrt(leaps[k][i].variance) * normal(own);
                  loss += h[i] * w[i] * w[i] / 2;
                }
                return loss;
              };
            });
          }};
}

// The absolute or the squared error of the mean of exponential draws, whose sums are gamma draws.
Algorithm DrawRunningMean(Bits& bits) {
  const double power = Whole(bits, 1, 2);
  return {-power / 2, [=](Bits& own, const Sizes& sizes, std::size_t runs) {
            return Record(sizes, runs, [&] {
              return [&, sum = 0.0](std::size_t k) mutable {
                sum += std::gamma_distribution(sizes[k] - (k == 0 ? 0 : sizes[k - 1]))(own);
                return std::pow(std::abs(sum / sizes[k] - 1), power);
              };
            });
          }};
}

std::vector<Family> AlgorithmFamilies() {
  const auto sgd = [](int fewest, int most, double least_decay) {
    return [=](Bits& bits) {
      const int dimension = Whole(bits, fewest, most);
      return DrawSgdOnAQuadratic(bits, dimension,
                                 least_decay < 1 ? Uniform(bits, least_decay, 1) : 1);
    };
  };
  return {{"SGD on a quadratic, 1 run", FewSeeds(1, 20, 1e4, sgd(20, 60, 1))},
          {"SGD on a quadratic, 3 seeds", FewSeeds(3, 20, 1e4, sgd(3, 20, 1))},
          {"the same, slower steps, 5 seeds", FewSeeds(5, 10, 1e4, sgd(3, 20, 0.5))},
          {"SGD on least squares, 5 seeds", FewSeeds(5, 15, 2e3, DrawLeastSquares)},
          {"Robbins-Monro, 10 seeds", FewSeeds(10, 12, 4e3, DrawQuantileSearch)},
          {"running mean, 20 seeds", FewSeeds(20, 8, 1e6, DrawRunningMean)},
          {"logarithm: coupon collector", CouponCollector},
          {"logarithm: recursions", BalancedRecursion},
          {"logarithm: none, in SGD", SgdWithoutALogarithm},
          {"near miss: recursions", UnbalancedRecursion},
          {"near miss: gradient descent", DescentOnASpectrum}};
}

}  // namespace ratecheck::internal
