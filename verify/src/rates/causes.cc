// Let t = ln(size), z = ln(value), b = t_last - t, and y the value over the last one. A cause adds
// a random function f to z = p t + constant, and so (f(b_i) - f(b_i+1)) / (b_i+1 - b_i) to slope i.
// With independent standard normal e and a size a, the causes are:
//
//   fading (r > 0) and emerging (r < 0), with v = exp(r b):
//             f = a (e1 v + e2 g v^2 / 2 + e3 g^2 v^3 / 3 + e4 0.14 r b v),  g = 0.6 min(a, 1)
//   sway      Cov(f(b), f(b')) = 0.6 a^2 L^2 (1 + d + d^2 / 3) exp(-d),  d = sqrt(5) |b - b'| / L,
//             L = 3. This is Matern's process of order 5/2, scaled so that Var f' = a^2.
//   transient f = sum over k of e_k ln(1 + exp(3 (b - b0 - k))) / 3, for b0 + k within the range.
//             b0 is half the range, and at least 3.5.
//   wobble    f(b_i) = a e_i
//   wander    f = a W(b) for a Brownian motion W
//   memory    Cov(f(b), f(b')) = a^2 exp(-|b - b'| / 0.3)
//   offset    f(b_i) = a (e + e_i / 4) / max(y_i, 1)
//   round-off f(b_i) = a e_i / max(y_i, 1)
//
// Each list of sizes spans all that tables show, in steps of about four, since a Gaussian of one
// size also fits a half or twice that. The odds are in causes.h.
#include "rates/causes.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ratecheck::internal {
namespace {

// ln(1 + a v + b v^2 + ...) as a series in v, which is `size` times `shape` and has coefficients of
// order one.
template <typename Function>
SymmetricMatrix Series(const LocalSlopes& slopes, double size, Function shape) {
  constexpr int kTerms = 3;
  constexpr double kLaterCoefficients = 0.6;
  SymmetricMatrix covariance(slopes.steps.size());
  for (int power = 1; power <= kTerms; ++power) {
    covariance.AddTerm(
        slopes.Shape([&](const Knot& knot) { return std::pow(shape(knot), power); }),
        size * std::pow(kLaterCoefficients * std::min(size, 1.0), power - 1) / power);
  }
  return covariance;
}

Cause Trend(const LocalSlopes& slopes, Kind kind, double rate, double size, double odds) {
  // The derivative by the rate lets each entry stand for the rates around it too.
  constexpr double kSpreadOfRate = 0.14;
  const auto shape = [rate](const Knot& knot) { return std::exp(rate * knot.back); };
  Cause trend{kind, odds, Series(slopes, size, shape), rate};
  trend.covariance.AddTerm(slopes.Shape([&](const Knot& knot) { return knot.back * shape(knot); }),
                           size * kSpreadOfRate * rate);
  return trend;
}

// Independent misses of ln(value), of the standard deviation `size(knot)`.
template <typename Function>
SymmetricMatrix Misses(const LocalSlopes& slopes, Function size) {
  const std::vector<Step>& steps = slopes.steps;
  SymmetricMatrix covariance(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double near = std::pow(size(steps[i].near), 2);
    covariance(i, i) = (near + std::pow(size(steps[i].far), 2)) / std::pow(steps[i].gap(), 2);
    if (i > 0) covariance(i, i - 1) = -near / (steps[i].gap() * steps[i - 1].gap());
  }
  return covariance;
}

SymmetricMatrix Wobble(const LocalSlopes& slopes, double size) {
  return Misses(slopes, [size](const Knot&) { return size; });
}

SymmetricMatrix RandomWalk(const LocalSlopes& slopes, double size) {
  SymmetricMatrix covariance(slopes.steps.size());
  for (std::size_t i = 0; i < slopes.steps.size(); ++i) {
    covariance(i, i) = size * size / slopes.steps[i].gap();
  }
  return covariance;
}

// Of a process whose values at a distance d in t have the covariance `kernel(d)`.
template <typename Function>
SymmetricMatrix Stationary(const LocalSlopes& slopes, Function kernel) {
  const std::vector<Step>& steps = slopes.steps;
  SymmetricMatrix covariance(steps.size());
  const auto k = [&](const Knot& a, const Knot& b) { return kernel(std::abs(a.back - b.back)); };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Step& a = steps[i];
      const Step& b = steps[j];
      covariance(i, j) =
          (k(a.near, b.near) - k(a.near, b.far) - k(a.far, b.near) + k(a.far, b.far)) /
          (a.gap() * b.gap());
    }
  }
  return covariance;
}

SymmetricMatrix Scaled(const SymmetricMatrix& unit, double size) {
  SymmetricMatrix scaled(unit.size());
  scaled.Add(unit, size * size);
  return scaled;
}

// Scales the odds of one kind so that they add up to `total`.
void Share(std::vector<Cause>& causes, Kind kind, double total) {
  double sum = 0;
  for (const Cause& cause : causes) sum += cause.kind == kind ? cause.odds : 0;
  for (Cause& cause : causes) cause.odds *= cause.kind == kind ? total / sum : 1;
}

void AddFading(const LocalSlopes& slopes, const Odds& odds, std::vector<Cause>& trends) {
  // A method of high order has whole powers of its step as corrections.
  const Knot& first = slopes.steps.back().far;
  const double slow = 1 / (1 + 0.3 * std::pow(std::log(first.value) / first.back, 2));
  for (auto [rate, share] : {std::pair(0.25, slow * odds.at_rate_quarter),
                             {0.5, slow * odds.at_rate_half},
                             {1.0, 1.0},
                             {2.0, odds::kAtRateTwo}}) {
    for (const double size : {0.001, 0.004, 0.016, 0.06, 0.25, 1.0}) {
      const double at_first = size * std::exp(rate * first.back);
      trends.push_back(
          Trend(slopes, Kind::kFading, rate, size, share * at_first / (at_first + odds.visible)));
      share *= odds.larger;
    }
  }
  // Over any usual range this one is nearly a shift of the exponent, so one size does for it.
  trends.push_back(Trend(slopes, Kind::kFading, 0.125, 0.12, slow * odds.at_rate_eighth));
  Share(trends, Kind::kFading, odds.fading);
}

void AddEmerging(const LocalSlopes& slopes, const Odds& odds, std::vector<Cause>& trends) {
  for (const double rate : {-0.5, -1.0}) {
    for (const double size : {0.1, 0.4, 1.5}) {
      trends.push_back(Trend(slopes, Kind::kEmerging, rate, size, 1));
    }
  }
  Share(trends, Kind::kEmerging, odds.emerging);
  // What falls or grows faster than any power gets steeper at every step, as e^-x does.
  const auto steeper = [&](std::size_t i) {
    return std::abs(slopes.steps[i].slope) > std::abs(slopes.steps[i + 1].slope);
  };
  if (slopes.steps.size() < 3 || !steeper(0) || !steeper(1)) return;
  for (const auto& [rate, size] :
       {std::pair(-0.25, 6.0), {-0.25, 25.0}, {-0.7, 1.5}, {-0.7, 6.0}, {-0.7, 25.0}}) {
    trends.push_back(Trend(slopes, Kind::kEmerging, rate, size, odds::kNoPowerLaw));
  }
}

// In fewer steps a sway or a transient cannot be told from the other trends.
constexpr std::size_t kFewestForABend = 8;

void AddSway(const LocalSlopes& slopes, const Odds& odds, std::vector<Cause>& trends) {
  constexpr double kLength = 3;
  if (slopes.steps.size() < kFewestForABend) return;
  const SymmetricMatrix sway = Stationary(slopes, [](double distance) {
    const double d = std::sqrt(5.0) * distance / kLength;
    return 0.6 * kLength * kLength * (1 + d + d * d / 3) * std::exp(-d);
  });
  for (const auto& [size, share] : {std::pair(0.05, 0.25), {0.2, 0.5}, {1.0, 0.25}}) {
    trends.push_back({Kind::kSway, share * odds.sway, Scaled(sway, size), size});
  }
}

// Before its rate sets in, a run may stand still and then plunge, as SGD does while it forgets its
// start. The plunge itself can pass for a rate, so much of the curve must come after it.
void AddTransient(const LocalSlopes& slopes, const Odds& odds, std::vector<Cause>& trends) {
  constexpr double kLeastAfter = 3.5;
  constexpr double kSharpness = 3;
  const double length = slopes.steps.back().far.back;
  const double latest = std::max(length / 2, kLeastAfter);
  if (slopes.steps.size() < kFewestForABend || latest >= length) return;
  Cause transient{Kind::kFading, odds.transient, SymmetricMatrix(slopes.steps.size()), kSharpness};
  for (int k = 0; latest + k < length; ++k) {
    const auto turn = [&](const Knot& knot) {
      return std::log1p(std::exp(kSharpness * (knot.back - latest - k))) / kSharpness;
    };
    transient.covariance.AddTerm(slopes.Shape(turn), 1);
  }
  trends.push_back(transient);
}

std::vector<Cause> Trends(const LocalSlopes& slopes, const Odds& odds) {
  std::vector<Cause> trends = {{Kind::kNone, 1, SymmetricMatrix(slopes.steps.size())}};
  AddFading(slopes, odds, trends);
  AddEmerging(slopes, odds, trends);
  AddSway(slopes, odds, trends);
  AddTransient(slopes, odds, trends);
  std::erase_if(trends, [](const Cause& trend) { return trend.odds == 0; });
  return trends;
}

std::vector<Cause> Scatters(const LocalSlopes& slopes) {
  const double unexplained = slopes.of_runs ? odds::kAmongRuns : 1;
  // Even its absence leaves the rounding of values that were printed with five or six digits.
  std::vector<Cause> scatters = {{Kind::kNone, 1, Wobble(slopes, 1e-5)}};
  double share = 1;
  for (const double size : {0.0003, 0.002, 0.007, 0.02, 0.06, 0.2}) {
    scatters.push_back({Kind::kWobble, share *= odds::kLargerWobble, Wobble(slopes, size)});
  }
  Share(scatters, Kind::kWobble, odds::kWobble * unexplained);
  // The smallest keeps a few exact slopes that agree by luck from fixing the exponent.
  // The two largest are those of a single squared error, whose logarithm plunges near a zero.
  for (const auto& [size, part] : {std::pair(0.04, slopes.of_runs ? 0.1 : 5),
                                   {0.13, 0.3},
                                   {0.4, 1.6},
                                   {1.2, 0.3},
                                   {3.0, 2.3},
                                   {9.0, 0.5}}) {
    scatters.push_back(
        {Kind::kWander, odds::kWander * unexplained * part, RandomWalk(slopes, size)});
  }
  if (slopes.of_runs || slopes.IsStudy()) return scatters;
  constexpr double kLength = 0.3;
  const SymmetricMatrix memory =
      Stationary(slopes, [](double d) { return std::exp(-d / kLength); });
  for (const double size : {0.04, 0.12, 0.35, 1.0}) {
    scatters.push_back({Kind::kMemory, odds::kMemory, Scaled(memory, size)});
  }
  return scatters;
}

std::vector<Cause> Offsets(const LocalSlopes& slopes) {
  // Round-off is no true constant, so a part of each offset differs from size to size.
  constexpr double kErraticShare = 0.25;
  std::vector<Cause> offsets = {{Kind::kNone, 1, SymmetricMatrix(slopes.steps.size())}};
  if (slopes.steps.back().far.value <= 1) return offsets;  // On a rising curve, it is fading.
  for (const double size : {0.01, 0.12}) {
    const auto share = [size](const Knot& knot) { return size / std::max(knot.value, 1.0); };
    Cause& offset = offsets.emplace_back(
        Cause{Kind::kOffset, 1,
              Misses(slopes, [&](const Knot& knot) { return kErraticShare * share(knot); })});
    offset.covariance.AddTerm(slopes.Shape(share), 1);
  }
  Share(offsets, Kind::kOffset, odds::kOffset);
  if (!slopes.near_round_off) return offsets;
  for (const double size : {0.12, 0.6}) {
    offsets.push_back(
        {Kind::kRoundOff, odds::kRoundOff / 2,
         Misses(slopes, [size](const Knot& knot) { return size / std::max(knot.value, 1.0); })});
  }
  return offsets;
}

// A cause that the noise drowns is no different from its absence, and costs as much. Only that part
// of a slope's noise counts which the later slopes do not predict.
std::vector<Cause> Audible(std::vector<Cause> causes, SymmetricMatrix noise) {
  constexpr double kLeastShare = 0.04;
  if (noise.Factor() < noise.size()) return causes;
  const auto drowned = [&](const Cause& cause) {
    for (std::size_t i = 0; i < noise.size(); ++i) {
      if (cause.covariance(i, i) > kLeastShare * std::pow(noise(i, i), 2)) return false;
    }
    return cause.kind != Kind::kNone;
  };
  for (const Cause& cause : causes) causes[0].odds += drowned(cause) ? cause.odds : 0;
  std::erase_if(causes, drowned);
  return causes;
}

}  // namespace

Causes ListCauses(const LocalSlopes& slopes, const Odds& odds) {
  return {Trends(slopes, odds), Audible(Scatters(slopes), slopes.noise),
          Audible(Offsets(slopes), slopes.noise)};
}

SymmetricMatrix OfLogarithm(const LocalSlopes& slopes, std::optional<double> power) {
  const double last_t = slopes.last_t;
  // ln(c x)^k is ln(x)^k times a series in 1 / t, which fades far more slowly than any power.
  constexpr double kSpreadOfLogC = 1;
  constexpr double kSpreadOfPower = 5;
  const auto share_of_t = [last_t](const Knot& knot) { return 1 - knot.back / last_t; };
  SymmetricMatrix covariance =
      Series(slopes, std::abs(power.value_or(kSpreadOfPower)) * kSpreadOfLogC / last_t,
             [&](const Knot& knot) { return 1 / share_of_t(knot); });
  if (!power) {
    covariance.AddTerm(slopes.Shape([&](const Knot& knot) { return std::log(share_of_t(knot)); }),
                       kSpreadOfPower);
  }
  return covariance;
}

}  // namespace ratecheck::internal
