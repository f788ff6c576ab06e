#include "ratecheck/verify/law.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "claims/law_bootstrap.h"
#include "ratecheck/verify/lists.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck {
namespace {

// An exact power law gives a floor that is all rounding, with a narrow interval of its own.
constexpr double kRounding = 1e-6;
// A floor below this share of the lowest value changes an exponent by less than the tolerance.
constexpr double kNegligibleFloor = 0.05;

// The floor, and for each term the logarithm of its value at the centre and its exponent.
using Parameters = std::array<double, 1 + 2 * kMostTerms>;

// Sizes in logarithms from their centre, and the logarithm of the value over the lowest one.
struct Datum {
  LawSizes u;
  double z;
  double weight;
};

class Fitter {
 public:
  explicit Fitter(const LawOptions& options)
      : terms_(options.terms), huber_(options.huber), sign_(options.from_below ? -1 : 1) {}

  double LogValue(const Parameters& theta, const Datum& datum, Parameters& gradient) const {
    gradient = {1};
    double value = theta[0];
    for (std::size_t k = 0; k < terms_; ++k) {
      const std::size_t at = 1 + 2 * k;
      gradient[at] = sign_ * std::exp(theta[at] + theta[at + 1] * datum.u[k]);
      gradient[at + 1] = gradient[at] * datum.u[k];
      value += gradient[at];
    }
    for (double& part : gradient) part /= value;
    return std::log(value);
  }

  // Levenberg and Marquardt's steps on reweighted squares, with the floor kept at or above 0.
  // Returns the loss.
  double Descend(const std::vector<Datum>& data, Parameters& theta, double tolerance) const {
    constexpr int kMostSteps = 1000;
    constexpr double kLeastDamping = 1e-12;
    constexpr double kMostDamping = 1e6;
    Local here = Expand(data, theta);
    double damping = 1e-3;
    for (int step = 0; step < kMostSteps && damping < kMostDamping; ++step) {
      Parameters next = Step(here, damping, 0);
      if (theta[0] == 0 && next[0] < 0) next = Step(here, damping, 1);
      for (std::size_t k = 0; k < next.size(); ++k) next[k] += theta[k];
      next[0] = std::max(next[0], 0.0);
      const Local there = Expand(data, next);
      if (!(there.loss < here.loss)) {
        damping *= 10;
        continue;
      }
      const bool settled = here.loss - there.loss < tolerance * here.loss && damping < 1e-6;
      theta = next;
      here = there;
      damping = std::max(damping / 10, kLeastDamping);
      if (settled) break;
    }
    return here.loss;
  }

  // The loss has valleys along which the floor trades against the exponents, so it takes many
  // starts.
  [[nodiscard]] Parameters Best(const std::vector<Datum>& data) const {
    double centre = 0;
    for (const Datum& datum : data) centre += datum.z / static_cast<double>(data.size());
    Parameters best = {};
    double least = HUGE_VAL;
    const std::vector<double> seconds =
        terms_ == 1 ? std::vector{0.0} : std::vector{-0.1, -0.5, -1.0};
    const double top = std::exp(std::ranges::max(data, {}, &Datum::z).z);
    for (const double floor :
         sign_ > 0 ? std::array{0.0, 0.5, 0.9} : std::array{top, 1.1 * top, 2 * top}) {
      const double share =
          std::log(sign_ * (std::exp(centre) - floor) / static_cast<double>(terms_));
      for (const double first : {-2.0, -0.5, -0.1, 0.5, 2.0}) {
        for (const double second : seconds) {
          Parameters theta = {floor, share, first, share, second};
          const double loss = Descend(data, theta, 1e-12);
          if (loss < least) best = theta;
          least = std::min(least, loss);
        }
      }
    }
    return best;
  }

 private:
  struct Local {
    double loss = 0;
    Parameters slope = {};
    std::array<Parameters, 1 + 2 * kMostTerms> curvature = {};
  };

  [[nodiscard]] Local Expand(const std::vector<Datum>& data, const Parameters& theta) const {
    Local local;
    Parameters gradient;
    for (const Datum& datum : data) {
      const double miss = datum.weight * (LogValue(theta, datum, gradient) - datum.z);
      for (double& part : gradient) part *= datum.weight;
      const double weight = huber_ / std::max(huber_, std::abs(miss));
      local.loss += weight * miss * miss * (1 - weight / 2);
      for (std::size_t i = 0; i <= 2 * terms_; ++i) {
        local.slope[i] += weight * miss * gradient[i];
        for (std::size_t j = 0; j <= i; ++j)
          local.curvature[i][j] += weight * gradient[i] * gradient[j];
      }
    }
    return local;
  }

  // In the parameters from `first` on.
  [[nodiscard]] Parameters Step(const Local& local, double damping, std::size_t first) const {
    std::vector<double> descent(1 + 2 * terms_ - first);
    std::vector curvature(descent.size(), descent);
    for (std::size_t i = 0; i < descent.size(); ++i) {
      descent[i] = -local.slope[first + i];
      for (std::size_t j = 0; j <= i; ++j)
        curvature[i][j] = curvature[j][i] = local.curvature[first + i][first + j];
      curvature[i][i] *= 1 + damping;
    }
    Parameters step = {};
    std::ranges::copy(internal::SolveSymmetric(std::move(curvature), std::move(descent)),
                      step.begin() + first);
    return step;
  }

  std::size_t terms_;
  double huber_;
  double sign_;
};

// The change of units under which the parameters are all of order one.
struct Units {
  Units(const std::vector<LawPoint>& points, const LawOptions& options)
      : terms(options.terms),
        sign(options.from_below ? -1 : 1),
        value(std::ranges::min(points, {}, &LawPoint::value).value) {
    for (const LawPoint& point : points) {
      for (std::size_t k = 0; k < terms; ++k)
        centres[k] += std::log(point.sizes[k]) / static_cast<double>(points.size());
    }
  }

  [[nodiscard]] Datum ToDatum(const LawPoint& point) const {
    Datum datum{{}, std::log(point.value / value), point.weight};
    for (std::size_t k = 0; k < terms; ++k) datum.u[k] = std::log(point.sizes[k]) - centres[k];
    return datum;
  }

  [[nodiscard]] Law ToLaw(const Parameters& theta) const {
    Law law{value * theta[0]};
    for (std::size_t k = 0; k < terms; ++k) {
      const std::size_t at = 1 + 2 * k;
      law.exponents[k] = theta[at + 1];
      law.coefficients[k] = sign * value * std::exp(theta[at] - theta[at + 1] * centres[k]);
    }
    return law;
  }

  std::size_t terms;
  double sign;
  double value;
  LawSizes centres = {};
};

// Of numbers that have one sign.
Interval Sizes(const Interval& of) { return of.upper > 0 ? of : Interval{-of.upper, -of.lower}; }

}  // namespace

double Law::At(const LawSizes& sizes) const {
  double value = floor;
  for (std::size_t k = 0; k < kMostTerms; ++k)
    value += coefficients[k] * std::pow(sizes[k], exponents[k]);
  return value;
}

Fitted LawFit::Estimate(std::string name, std::string meaning,
                        const std::function<double(const Law&)>& of) const {
  std::vector<double> values = Mapped(resampled, of);
  Fitted fitted{std::move(name), of(law), {}, std::move(meaning)};
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return fitted;
  std::ranges::sort(values);
  const auto tail = static_cast<std::size_t>(kErrorRate / 2 * static_cast<double>(values.size()));
  fitted.interval = {std::min(values[tail], fitted.value),
                     std::max(values[values.size() - 1 - tail], fitted.value)};
  return fitted;
}

Fitted LawFit::Floor() const {
  return Estimate("E", "the floor", [&](const Law& fitted) {
    return std::abs(fitted.floor) < kRounding * lowest_value ? 0 : fitted.floor;
  });
}

bool LawFit::shows_no_floor() const {
  const auto [least, most] = Sizes(Floor().interval);
  return least <= most / 2 && most <= kNegligibleFloor * lowest_value;
}

bool LawFit::identifies_floor() const {
  const auto [least, most] = Sizes(Floor().interval);
  return least > most / 2 || shows_no_floor();
}

std::string LawFit::FloorWarning() const {
  const Interval floor = Floor().interval;
  return fmt::format("floor unidentified: any from {:.3g} to {:.3g} fits", floor.lower,
                     floor.upper);
}

LawFit FitLaw(const std::vector<LawPoint>& points, const LawOptions& options) {
  const Units units(points, options);
  const Fitter fitter(options);
  std::vector<Datum> data = Mapped(points, [&](const LawPoint& p) { return units.ToDatum(p); });
  const Parameters best = fitter.Best(data);

  std::vector<Datum> fitted = data;
  std::vector<double> misses;
  double squares = 0;
  for (Datum& datum : fitted) {
    Parameters unused;
    const double measured = std::exchange(datum.z, fitter.LogValue(best, datum, unused));
    misses.push_back(datum.weight * (measured - datum.z));
    squares += std::pow(measured - datum.z, 2);
  }
  const internal::LawBootstrap bootstrap(points, std::move(misses), options.terms);
  LawFit fit{units.ToLaw(best), std::vector<Law>(options.resamples),
             std::sqrt(squares / static_cast<double>(points.size())), units.value,
             bootstrap.shares_noise()};
  options.for_each(options.resamples, [&](std::size_t resample) {
    std::seed_seq seeds = {options.seed, options.seed >> 32, resample};
    std::mt19937_64 bits(seeds);
    std::vector<Datum> drawn;
    for (const auto [point, miss] : bootstrap.Draw(bits)) {
      drawn.emplace_back(fitted[point]).z += miss / fitted[point].weight;
    }
    Parameters theta = best;
    fitter.Descend(drawn, theta, 1e-7);
    fit.resampled[resample] = units.ToLaw(theta);
  });
  return fit;
}

}  // namespace ratecheck
