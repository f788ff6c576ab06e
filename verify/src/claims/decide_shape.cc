// Shapes are decided from simultaneous bounds on the rise between every pair of sizes, so the
// place of a peak may be chosen after seeing the data.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "claims/decide.h"
#include "curves/distributions.h"
#include "curves/log_curve.h"
#include "curves/screening.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::internal {
namespace {

struct Outcome {
  Verdict verdict;
  std::string finding;
  std::optional<double> least_margin = {};  // At which it would hold. A peak has none.
};

struct Pair {
  std::size_t from = 0;
  std::size_t to = 0;
  double rise = -HUGE_VAL;
};

// For each point, how many standard errors its logarithm may lie too low.
using Reach = std::vector<double>;

// As it would be with `factor` times the runs. A logarithm takes out part of the skew.
Reach ReachOf(const Curve& curve, const LogCurve& logs, const std::vector<Skew>& skews, double tail,
              double factor) {
  const double quantile = StudentQuantile((logs.degrees_of_freedom + 1) * factor - 1, tail);
  Reach reach;
  for (const LogPoint& point : logs.points) {
    const auto at = std::ranges::lower_bound(curve.points(), point.size, {}, &Point::size);
    const double widening = Widening(skews[at - curve.points().begin()].above, quantile,
                                     factor * static_cast<double>(at->runs.size()));
    const double width = quantile * std::sqrt(Covariance(point, point) / factor);
    const double stretch = width > 0 ? std::max(1.0, std::log1p(width * widening) / width) : 1;
    reach.push_back(stretch * quantile / std::sqrt(factor));
  }
  return reach;
}

class ShapeTest {
 public:
  // `margin` is on the scale of logarithms.
  ShapeTest(const Curve& curve, const LogCurve& logs, Reach reach, double margin)
      : curve_(curve), points_(logs.points), reach_(std::move(reach)), margin_(margin) {}

  [[nodiscard]] Outcome Run(Form form) const {
    switch (form) {
      case Form::kNonIncreasing:
      case Form::kBounded:
        return NeverRises([](std::size_t from, std::size_t to) { return from < to; }, "rise");
      case Form::kNonDecreasing:
        return NeverRises([](std::size_t from, std::size_t to) { return from > to; }, "fall");
      case Form::kPlateau:
        return NeverRises([](std::size_t from, std::size_t to) { return from != to; }, "change");
      case Form::kUnimodal:
        break;
    }
    return Unimodal();
  }

 private:
  [[nodiscard]] Interval Rise(std::size_t from, std::size_t to) const {
    const LogPoint& a = points_[from];
    const LogPoint& b = points_[to];
    const double variance = Covariance(a, a) + Covariance(b, b) - 2 * Covariance(a, b);
    // Noise that the two share to the last digits leaves their ratio exact.
    if (variance <= 1e-12 * Covariance(a, a)) return {b.z - a.z, b.z - a.z};
    const double error = std::sqrt(variance);
    return {b.z - a.z - reach_[from] * error, b.z - a.z + reach_[to] * error};
  }

  [[nodiscard]] std::string At(std::size_t i) const { return SizeLabel(curve_, points_[i].size); }

  [[nodiscard]] std::string Between(const Pair& pair) const {
    return fmt::format("a factor of {:.3g} between {} and {}", std::exp(pair.rise),
                       At(std::min(pair.from, pair.to)), At(std::max(pair.from, pair.to)));
  }

  template <typename Predicate>
  [[nodiscard]] Outcome NeverRises(Predicate counts, const char* movement) const {
    Pair certain;
    Pair possible;
    for (std::size_t from = 0; from < points_.size(); ++from) {
      for (std::size_t to = 0; to < points_.size(); ++to) {
        if (!counts(from, to)) continue;
        const Interval rise = Rise(from, to);
        if (rise.lower > certain.rise) certain = {from, to, rise.lower};
        if (rise.upper > possible.rise) possible = {from, to, rise.upper};
      }
    }
    const double largest = std::expm1(std::max(possible.rise, 0.0));
    Outcome outcome{Verdict::kInconclusive, ""};
    if (std::isfinite(largest)) outcome.least_margin = largest * (1 + 1e-9) + 1e-12;
    if (certain.rise > margin_) {
      outcome.verdict = Verdict::kRefuted;
      outcome.finding = fmt::format("a {} by at least {}", movement, Between(certain));
    } else if (possible.rise <= margin_) {
      outcome.verdict = Verdict::kHolds;
      outcome.finding = fmt::format("no {} above {:.1f}%", movement, 100 * largest);
    } else {
      outcome.finding =
          std::isinf(largest)
              ? fmt::format("the runs are too few and too skewed to bound a {}", movement)
              : fmt::format("noise leaves room for a {} by {}", movement, Between(possible));
    }
    return outcome;
  }

  // Whether some point in [first, last) certainly lies above point k.
  [[nodiscard]] bool IsOvertopped(std::size_t k, std::size_t first, std::size_t last) const {
    for (std::size_t i = first; i < last; ++i) {
      if (Rise(k, i).lower > margin_) return true;
    }
    return false;
  }

  // Whether some point in [first, last) might lie above point k.
  [[nodiscard]] bool MayBeOvertopped(std::size_t k, std::size_t first, std::size_t last) const {
    for (std::size_t i = first; i < last; ++i) {
      if (Rise(k, i).upper > margin_) return true;
    }
    return false;
  }

  // The highest point to which the curve certainly climbs from both ends without a dip.
  [[nodiscard]] std::optional<std::size_t> CertainPeak() const {
    const std::size_t n = points_.size();
    std::size_t climb_end = 1;
    while (climb_end < n && !MayBeOvertopped(climb_end, 0, climb_end)) ++climb_end;
    std::size_t descent_start = n - 1;
    while (descent_start > 0 && !MayBeOvertopped(descent_start - 1, descent_start, n)) {
      --descent_start;
    }
    std::optional<std::size_t> peak;
    for (std::size_t k = descent_start; k < climb_end; ++k) {
      const bool above_ends = std::min(Rise(0, k).lower, Rise(n - 1, k).lower) > margin_;
      if (above_ends && (!peak || points_[k].z > points_[*peak].z)) peak = k;
    }
    return peak;
  }

  [[nodiscard]] Outcome Unimodal() const {
    const std::size_t n = points_.size();
    bool peak_possible = false;
    for (std::size_t k = 1; k + 1 < n; ++k) {
      if (IsOvertopped(k, 0, k) && IsOvertopped(k, k + 1, n)) {
        return {Verdict::kRefuted, fmt::format("a valley at {}", At(k))};
      }
      peak_possible = peak_possible || std::min(Rise(0, k).upper, Rise(n - 1, k).upper) > margin_;
    }
    if (!peak_possible) return {Verdict::kRefuted, "no peak: no size stands above both ends"};
    const std::optional<std::size_t> peak = CertainPeak();
    if (!peak) return {Verdict::kInconclusive, "a single peak is neither shown nor ruled out"};
    const double height = points_[*peak].value;
    return {Verdict::kHolds,
            fmt::format("peak at {}, {:.2g} and {:.2g} times the ends", At(*peak),
                        height / points_.front().value, height / points_.back().value)};
  }

  const Curve& curve_;
  const std::vector<LogPoint>& points_;
  Reach reach_;
  double margin_;
};

std::string Describe(const Shape& claim, const std::string& size_name) {
  std::string text = "unimodal";
  if (claim.form == Form::kNonIncreasing) text = "non-increasing";
  if (claim.form == Form::kNonDecreasing) text = "non-decreasing";
  if (claim.form == Form::kBounded) text = "bounded";
  if (claim.form == Form::kPlateau) text = "a plateau";
  text += fmt::format(" in {}", size_name);
  if (claim.from > 0) text += fmt::format(" from {:g}", claim.from);
  if (std::isfinite(claim.to)) text += fmt::format(" up to {:g}", claim.to);
  return fmt::format("{}, within {:g}%", text, 100 * claim.margin);
}

}  // namespace

void Decide(const Curve& curve, const Shape& claim, const JudgeOptions& options,
            Judgement& judgement) {
  CheckArgument(std::isfinite(claim.margin) && claim.margin > 0, "margin", claim.margin,
                "positive and finite");
  CheckArgument(claim.from < claim.to, "from", claim.from, "below the end of the range");
  judgement.claim = Describe(claim, curve.size_name());

  ScreenDivergence(curve, options.allowed_divergence);
  ScreenCurve(curve);
  LogCurve logs = TakeEveryLog(curve);
  Append(judgement.notes, logs.notes);
  std::erase_if(logs.points,
                [&](const LogPoint& p) { return p.size < claim.from || p.size > claim.to; });
  if (logs.points.size() < kFewestSizes) {
    RejectData(fmt::format("a shape needs {} sizes, and its range has {}", kFewestSizes,
                           logs.points.size()),
               fmt::format("Measure at least {} sizes in the range.", kFewestSizes));
  }

  const auto n = static_cast<double>(logs.points.size());
  const double tail = kErrorRate / (options.looks * n * (n - 1));
  const std::vector<Skew> skews = SkewsOf(curve);
  const auto outcome_with = [&](double factor) {
    const auto test = [&](double share) {
      return ShapeTest(curve, logs, ReachOf(curve, logs, skews, share * tail, factor),
                       std::log1p(claim.margin))
          .Run(claim.form);
    };
    Outcome outcome = test(1);
    if (outcome.verdict != Verdict::kRefuted) return outcome;
    Outcome wide = test(kShareForRefuting);
    wide.least_margin = outcome.least_margin;
    return wide;
  };
  const Outcome outcome = outcome_with(1);
  judgement.verdict = outcome.verdict;
  judgement.finding = outcome.finding;
  judgement.holds_within = outcome.least_margin;
  if (outcome.verdict != Verdict::kInconclusive) return;
  if (logs.exact) {
    RejectData(outcome.finding, "Extend the range by a factor of 4 at both ends.");
  }
  judgement.advice = AdviseReplicates(
      curve, [&](double factor) { return outcome_with(factor).verdict != Verdict::kInconclusive; });
}

}  // namespace ratecheck::internal
