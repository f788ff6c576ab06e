// The local slopes s_1, ..., s_m run from the limit backwards. An explanation picks a trend, a
// scatter and an offset from causes.cc, and a number n of slopes that they explain. Its model is
//
//   (s_1, ..., s_n) ~ Normal(p u, C),   C = N + K_trend + K_scatter + K_offset,
//
// where p is the limiting exponent, u = (1, ..., 1), and N is the noise from noise.cc. With a flat
// prior on p, and h = u' C^-1 u,
//
//   p | s ~ Normal(P, w^2 / h),   P = u' C^-1 s / h,
//   weight = odds * R_n * (2 pi)^(-n/2) (h det C)^(-1/2) exp(-(s - P u)' C^-1 (s - P u) / 2).
//
// The last three factors are the restricted likelihood of Patterson and Thompson. R_n is for the
// earlier slopes, in RoughStarts, and w is LocalSlopes::widening. The slope at the end, without
// noise, scatter or offset, is E = P + (K_trend C^-1 (s - P u))_1, and its drift D is the change of
// that from the second slope to the first, for each unit of t. One Cholesky factor of C gives all
// these for every n.
//
// Four steps then adjust the Gaussian of p. Each has its equation at its function: SplitAsOneRun,
// FollowEmergingTerm, FollowSway and AllowForOtherCauses. The mixture is their weighted sum.
#include "rates/explanations.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "curves/screening.h"

namespace ratecheck::internal {
namespace {

// Explanations this much lighter than the heaviest, in logarithm, cannot move the wide interval.
constexpr double kNegligible = 13;

double Cauchy(double x, double scale) {
  return scale / (std::numbers::pi * (scale * scale + x * x));
}

// Entry n is ln R_n, for the odds and the density of the slopes after the first n as a rough start:
//
//   R_n = odds * (share of the range that the n slopes span)^power * product over k > n of
//         (Cauchy(c_k; 0.4) + Cauchy(c_k; 4 |c_k-1| + 0.1)) / 2,   c_k = s_k - s_k-1,   R_m = 1.
//
// So its slopes change by a few tenths, or by more than the later ones do, with heavy tails.
Vector RoughStarts(const LocalSlopes& slopes, const Odds& odds) {
  const std::vector<Step>& steps = slopes.steps;
  Vector weights(steps.size() + 1);
  double density = 0;
  for (std::size_t k = steps.size() - 1; k >= 2; --k) {
    const double change = steps[k].slope - steps[k - 1].slope;
    const double next = std::abs(steps[k - 1].slope - steps[k - 2].slope);
    density += std::log((Cauchy(change, 0.4) + Cauchy(change, 4 * next + 0.1)) / 2);
    const double share = steps[k - 1].far.back / steps.back().far.back;
    weights[k] = density + std::log(odds.rough_start) + odds.tail_power * std::log(share);
  }
  return weights;
}

// An emerging term of rate r has bent the slope by B = D / |r|. That is the start of a crossover to
// an exponent that is as far again, and typically some tenths more. A bend of a tenth already shows
// most of those. It may be less or much more, but it does not turn back, which takes three
// Gaussians to say: their means are E + M (B + 0.6 tanh(B / 0.09)), for three multiples M.
void FollowEmergingTerm(const Explanation& so_far, std::vector<Explanation>& all) {
  constexpr double kTypicalLead = 0.6;
  constexpr double kBendThatShowsIt = 0.09;
  constexpr double kRelativeSpread = 0.3;
  constexpr std::array kMultiples = {0.45, 0.9, 1.5};
  const double bend = so_far.drift / -so_far.rate;
  for (const double multiple : kMultiples) {
    const double to_come = multiple * (bend + kTypicalLead * std::tanh(bend / kBendThatShowsIt));
    Explanation& followed = all.emplace_back(so_far);
    followed.weight /= kMultiples.size();
    followed.limit = so_far.end_slope + to_come;
    followed.spread = std::hypot(so_far.spread, kRelativeSpread * to_come);
  }
}

// A sway of size a goes on for a unit of t, and then anywhere: the mean is E + D, and the variance
// grows by a^2.
void FollowSway(Explanation& explanation) {
  explanation.limit = explanation.end_slope + explanation.drift;
  explanation.spread = std::hypot(explanation.spread, explanation.rate);
}

// Randomness converges slowly, so the exponent of one random run is seldom far beyond 1. Under
// wander or memory, p gets the prior 0.06 + exp(-(d / 0.45)^2 / 2), where d is its distance from
// [-1, 1]. Each term makes one Gaussian. For the second, with the spread S, the d of P, and V =
// 0.45^2 + S^2, the weight is multiplied by about exp(-d^2 / 2V) / sqrt(1 + (S / 1.25)^2), and P
// moves by d S^2 / V towards that range. S stays, since the prior is flat within it. Weights are
// still logarithms here.
void SplitAsOneRun(std::size_t i, std::vector<Explanation>& all) {
  constexpr double kAnyExponent = 0.06;
  constexpr double kReach = 0.45;
  Explanation slow = all[i];
  all[i].weight += std::log(kAnyExponent);
  const double beyond = slow.limit - std::clamp(slow.limit, -1.0, 1.0);
  const double both = std::hypot(kReach, slow.spread);
  slow.weight -= std::pow(beyond / both, 2) / 2 + std::log(std::hypot(1, slow.spread / 1.25));
  slow.limit -= beyond * std::pow(slow.spread / both, 2);
  all.push_back(slow);
}

// No list of causes is the whole truth, so the variance grows by 0.001^2 + (0.2 (P - E))^2.
void AllowForOtherCauses(Explanation& explanation) {
  constexpr double kShareOfExtrapolation = 0.2;
  explanation.spread =
      std::hypot(explanation.spread, kLeastSpread,
                 kShareOfExtrapolation * (explanation.limit - explanation.end_slope));
}

// Collects explanations with the logarithms of their weights.
class Collector {
 public:
  Collector(Vector regressor, const Odds& odds) : regressor_(std::move(regressor)), odds_(odds) {}

  // `rest` weighs what a tail of each length leaves unexplained.
  void Add(const LocalSlopes& slopes, const Vector& rest, bool finest_grid) {
    const Causes causes = ListCauses(slopes, odds_);
    for (const Cause& trend : causes.trends) {
      for (const Cause& scatter : causes.scatters) {
        for (const Cause& offset : causes.offsets) {
          // An offset adds nothing to a cause that bends the end of the curve anyway. But
          // an exact table shows even the round-off of its finest grid.
          const bool bent = (finest_grid && slopes.of_runs) || trend.kind == Kind::kEmerging ||
                            trend.kind == Kind::kSway || IsOfOneRun(scatter.kind);
          if (offset.kind != Kind::kNone && bent) continue;
          AddTails(slopes, trend, scatter, offset, rest, finest_grid);
        }
      }
    }
  }

  void PreferSlowRandomRates() {
    const std::size_t count = found_.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (IsOfOneRun(found_[i].scatter)) SplitAsOneRun(i, found_);
    }
  }

  std::vector<Explanation> Finish() && {
    if (found_.empty()) {
      RejectData("no explanation fits the local slopes", "Use sizes in a roughly constant ratio.");
    }
    heaviest_ = std::ranges::max(found_, {}, &Explanation::weight).weight;
    std::erase_if(found_, [&](const Explanation& e) { return e.weight < heaviest_ - kNegligible; });
    double sum = 0;
    for (Explanation& e : found_) sum += e.weight = std::exp(e.weight - heaviest_);
    std::vector<Explanation> all;
    for (Explanation& explanation : found_) {
      explanation.weight /= sum;
      if (explanation.trend == Kind::kEmerging) {
        FollowEmergingTerm(explanation, all);
      } else if (explanation.trend == Kind::kSway) {
        FollowSway(all.emplace_back(explanation));
      } else {
        AllowForOtherCauses(all.emplace_back(explanation));
      }
    }
    return all;
  }

 private:
  void AddTails(const LocalSlopes& slopes, const Cause& trend, const Cause& scatter,
                const Cause& offset, const Vector& rest, bool finest_grid) {
    const std::vector<Step>& steps = slopes.steps;
    factor_ = slopes.noise;
    factor_.Add(trend.covariance);
    factor_.Add(scatter.covariance);
    factor_.Add(offset.covariance);
    const std::size_t rows = factor_.Factor();
    for (Vector* whitened : {&ones_, &slopes_, &bends_, &turns_}) whitened->resize(rows);

    double precision = 0;
    double mean = 0;  // Of the exponent, less the last slope.
    double misfit = 0;
    double bend_on_ones = 0;
    double bend_on_slopes = 0;
    double turn_on_ones = 0;
    double turn_on_slopes = 0;
    double scale = trend.odds * scatter.odds * offset.odds;
    for (std::size_t i = 0; i < rows; ++i) {
      const double one = factor_.Solve(i, regressor_[i], ones_);
      const double slope =
          factor_.Solve(i, steps[i].slope - regressor_[i] * steps[0].slope, slopes_);
      const double bend = factor_.Solve(i, trend.covariance(i, 0), bends_);
      const double turn =
          factor_.Solve(i, trend.covariance(i, 0) - trend.covariance.At(i, 1), turns_);
      // Least squares through the origin, updated so that the misfit is a sum of squares.
      const double surprise = slope - mean * one;
      const double before = std::exchange(precision, precision + one * one);
      mean += surprise * one / precision;
      misfit += surprise * surprise * before / precision;
      bend_on_ones += bend * one;
      bend_on_slopes += bend * slope;
      turn_on_ones += turn * one;
      turn_on_slopes += turn * slope;
      scale *= std::numbers::inv_sqrtpi / std::numbers::sqrt2 / factor_(i, i);
      if (i == 0 || !SpansEnough(steps[i].far.back)) continue;

      const double spread = 1 / std::sqrt(precision);
      const double weight = std::log(scale * spread) - misfit / 2 + rest[i + 1];
      if (!(weight >= heaviest_ - kNegligible)) continue;
      heaviest_ = std::max(heaviest_, weight);
      const double limit = steps[0].slope + mean;
      found_.push_back({.weight = weight,
                        .limit = limit,
                        .spread = slopes.widening * spread,
                        .end_slope = limit + bend_on_slopes - mean * bend_on_ones,
                        .drift = (turn_on_slopes - mean * turn_on_ones) / (steps[1].far.back / 2),
                        .end_scatter = std::sqrt(scatter.covariance(0, 0)),
                        .steps = i + 1,
                        .trend = trend.kind,
                        .scatter = scatter.kind,
                        .offset = offset.kind,
                        .rate = trend.rate,
                        .finest_grid = finest_grid});
    }
  }

  Vector regressor_;
  Odds odds_;
  std::vector<Explanation> found_;
  double heaviest_ = std::numeric_limits<double>::lowest();
  SymmetricMatrix factor_{0};
  Vector ones_;
  Vector slopes_;
  Vector bends_;  // The covariance of each slope with the trend's part of the last one.
  Vector turns_;  // And with the change of that part from the one before.
};

}  // namespace

bool SpansEnough(double length_in_t) { return length_in_t >= std::log(kLeastRange) - 1e-12; }

Mixture::Mixture(const LocalSlopes& slopes) {
  // Beyond this a finest grid is as good as an offset.
  constexpr int kMostRefinements = 3;
  const Odds& odds = slopes.IsStudy() ? odds::kStudy : odds::kRuns;
  const Vector rough_starts = RoughStarts(slopes, odds);
  Collector collector(Vector(slopes.steps.size(), 1), odds);
  collector.Add(slopes, rough_starts, false);
  const bool steepens = slopes.steps[0].slope < slopes.steps[1].slope;
  for (int refinements = 1; steepens && refinements <= kMostRefinements; ++refinements) {
    const FinestGridReading reading = AgainstFinestGrid(slopes, refinements);
    if (reading.slopes.steps.size() < 2) continue;
    Vector rest = rough_starts;
    double log_odds = std::log(odds::kFinestGrid * (slopes.of_runs ? odds::kAmongRuns : 1) /
                               (refinements * refinements));
    for (std::size_t i = 0; i < reading.log_jacobian.size(); ++i) {
      rest[i + 1] += log_odds += reading.log_jacobian[i];
    }
    collector.Add(reading.slopes, rest, true);
  }
  collector.PreferSlowRandomRates();
  explanations_ = std::move(collector).Finish();
  MergeAlike();
}

Mixture::Mixture(const LocalSlopes& slopes, const Vector& regressor) {
  Collector collector(regressor, odds::kLogarithm);
  collector.Add(slopes, RoughStarts(slopes, odds::kLogarithm), false);
  explanations_ = std::move(collector).Finish();
  MergeAlike();
}

}  // namespace ratecheck::internal
