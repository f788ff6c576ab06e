// Value claims hold at every size or not at all, so the error rate is shared among the sizes.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

#include "claims/decide.h"
#include "curves/distributions.h"
#include "curves/screening.h"

namespace ratecheck::internal {
namespace {

double RelativeTolerance(const Value& claim) {
  const bool needs_slack = claim.relation == Relation::kEqual && claim.absolute_tolerance == 0;
  return claim.tolerance.value_or(needs_slack ? kDefaultRelativeTolerance : 0);
}

Interval AllowedValues(const Value& claim, double target) {
  const double slack = RelativeTolerance(claim) * std::abs(target) + claim.absolute_tolerance;
  Interval allowed;
  if (claim.relation != Relation::kAtMost) allowed.lower = target - slack;
  if (claim.relation != Relation::kAtLeast) allowed.upper = target + slack;
  return allowed;
}

std::string Describe(const Value& claim, const Curve& curve) {
  std::string text = claim.relation == Relation::kAtMost ? "at most" : "at least";
  if (claim.relation == Relation::kEqual) text = "equal to";
  const std::vector<Point>& points = curve.points();
  const bool constant = !points.empty() && std::ranges::all_of(points, [&](const Point& point) {
    return claim.target(point.size) == claim.target(points.front().size);
  });
  text += constant ? fmt::format(" {:.6g}", claim.target(points.front().size))
                   : " " + claim.target.name();
  const double relative = RelativeTolerance(claim);
  if (relative > 0) text += fmt::format(", within {:g}%", 100 * relative);
  if (claim.absolute_tolerance > 0) {
    text += fmt::format("{} {:g}", relative > 0 ? " plus" : ", within", claim.absolute_tolerance);
  }
  if (claim.probability) text += fmt::format(", with probability {:g}", *claim.probability);
  return text;
}

// Sixteen successes in a row have no spread, yet do not show a success rate of 0.99.
bool CountsSuccesses(const Point& point) {
  return !point.runs.empty() && std::ranges::all_of(point.runs, [](const Replicate& run) {
    return run.value == 0 || run.value == 1;
  });
}

// What the runs at one size say.
struct Sample {
  ValueEvidence evidence;
  double runs;
  double spread;  // The standard error of the mean.
  Skew skew;
  bool binomial;  // `measured` is a share of the runs.
};

std::vector<Sample> SamplesOf(const Curve& curve, const Value& claim) {
  const std::vector<Skew> skews = SkewsOf(curve);
  std::vector<Sample> samples;
  for (const Point& point : curve.points()) {
    const double target = claim.target(point.size);
    CheckArgument(std::isfinite(target), "the target at " + SizeLabel(curve, point.size), target,
                  "finite");
    const Interval allowed = AllowedValues(claim, target);
    Sample sample{{point.size, target, point.estimate.mean, {}, allowed},
                  static_cast<double>(point.runs.size()),
                  point.estimate.standard_error,
                  skews[samples.size()],
                  claim.probability || CountsSuccesses(point)};
    if (claim.probability) {
      // A diverged run is a trial that missed.
      sample.runs = static_cast<double>(point.replicates());
      const auto hits = static_cast<double>(std::ranges::count_if(
          point.runs, [&](const Replicate& run) { return allowed.Contains(run.value); }));
      sample.evidence.measured = hits / sample.runs;
      sample.evidence.allowed = {*claim.probability, 1};
    }
    samples.push_back(sample);
  }
  return samples;
}

struct Weighed {
  ValueEvidence evidence;
  Interval wide;
  Verdict verdict;
};

class Scales {
 public:
  Scales(const Curve& curve, int looks)
      : degrees_of_freedom_(curve.degrees_of_freedom()),
        tail_(kErrorRate / 2 / looks / static_cast<double>(curve.points().size())) {}

  // As it would be with `factor` times the runs. `luck` standard errors are kept in reserve.
  [[nodiscard]] std::vector<Weighed> Weigh(const std::vector<Sample>& samples, double factor = 1,
                                           double luck = 0) const {
    const double freedom = (degrees_of_freedom_ + 1) * factor - 1;
    const double wide_tail = kShareForRefuting * tail_;
    const double quantile = StudentQuantile(std::max(freedom, 1.0), tail_) + luck;
    const double wide_quantile = StudentQuantile(std::max(freedom, 1.0), wide_tail);
    std::vector<Weighed> weighed;
    for (const Sample& sample : samples) {
      ValueEvidence evidence = sample.evidence;
      evidence.interval = Bounds(sample, factor, tail_, quantile);
      const Interval wide = Bounds(sample, factor, wide_tail, wide_quantile);
      weighed.push_back({evidence, wide, Compare(evidence.interval, wide, evidence.allowed)});
    }
    return weighed;
  }

  // How many standard errors none of the sizes exceeds, nineteen times in twenty.
  [[nodiscard]] double Luck() const { return StudentQuantile(HUGE_VAL, tail_); }

 private:
  static Interval Bounds(const Sample& sample, double factor, double tail, double quantile) {
    const double mean = sample.evidence.measured;
    const double runs = factor * sample.runs;
    if (sample.binomial) return BinomialBounds(mean * runs, runs, tail);
    const double width = quantile * sample.spread / std::sqrt(factor);
    if (width == 0) return {mean, mean};
    return {mean - width * Widening(sample.skew.below, quantile, runs),
            mean + width * Widening(sample.skew.above, quantile, runs)};
  }

  double degrees_of_freedom_;
  double tail_;
};

// The size that speaks for the claim: a refuted one, else an undecided one, else the closest call.
Weighed Decisive(const std::vector<Weighed>& all) {
  return std::ranges::min(all, {}, [](const Weighed& weighed) {
    const auto& [value, wide, verdict] = weighed;
    const double room = std::min(value.interval.lower - value.allowed.lower,
                                 value.allowed.upper - value.interval.upper);
    return std::tuple(
        verdict != Verdict::kRefuted, verdict == Verdict::kHolds,
        room / std::max(std::abs(value.measured), std::numeric_limits<double>::min()));
  });
}

std::string Finding(const Curve& curve, const Value& claim, const ValueEvidence& value) {
  const std::string at = SizeLabel(curve, value.size);
  const auto [lower, upper] = value.interval;
  if (claim.probability) {
    return fmt::format("probability {:.3f} in {} at {}", value.measured, ToString(value.interval),
                       at);
  }
  const std::string spread = upper > lower ? fmt::format(" in [{:.4g}, {:.4g}]", lower, upper) : "";
  return fmt::format("{:.4g}{} against {:.4g} at {}", value.measured, spread, value.target, at);
}

std::optional<double> LeastRelativeTolerance(const Value& claim,
                                             const std::vector<ValueEvidence>& values) {
  double least = 0;
  for (const ValueEvidence& value : values) {
    const double above =
        claim.relation == Relation::kAtLeast ? 0 : value.interval.upper - value.target;
    const double below =
        claim.relation == Relation::kAtMost ? 0 : value.target - value.interval.lower;
    const double excess = std::max(above, below) - claim.absolute_tolerance;
    if (excess > 0) least = std::max(least, excess / std::abs(value.target) * (1 + 1e-9));
  }
  return std::isfinite(least) ? std::optional(least) : std::nullopt;
}

// An equality that the runs leave possible is planned for as if it were true, since their means are
// mostly noise. Their spreads are uncertain too, and low just where the means are.
std::vector<Sample> AsIfEqual(std::vector<Sample> samples) {
  double variation = 0;
  for (const Sample& sample : samples) {
    variation += std::pow(sample.spread / sample.evidence.measured, 2);
  }
  variation = std::sqrt(variation / static_cast<double>(samples.size()));
  for (Sample& sample : samples) {
    if (sample.binomial) continue;
    if (sample.skew.above > 1) {
      sample.spread = std::max(sample.spread, variation * std::abs(sample.evidence.target));
    }
    if (sample.runs > 0) sample.spread *= 1 + 1 / std::sqrt(sample.runs);
    sample.evidence.measured = sample.evidence.target;
  }
  return samples;
}

Advice AdviseOnValues(const Curve& curve, const Value& claim, const Scales& scales,
                      const std::vector<Sample>& samples) {
  const std::vector<Weighed> now = scales.Weigh(samples);
  const bool may_be_equal = claim.relation == Relation::kEqual && !claim.probability &&
                            std::ranges::all_of(now, [](const Weighed& weighed) {
                              return weighed.wide.Contains(weighed.evidence.target);
                            });
  const std::vector<Sample> planned = may_be_equal ? AsIfEqual(samples) : samples;
  Advice advice = AdviseReplicates(curve, [&](double factor) {
    return Decisive(scales.Weigh(planned, factor, may_be_equal ? scales.Luck() : 0)).verdict !=
           Verdict::kInconclusive;
  });
  const auto lopsided = [](const Weighed& weighed) {
    const double above = weighed.evidence.interval.upper - weighed.evidence.measured;
    const double below = weighed.evidence.measured - weighed.evidence.interval.lower;
    return std::max(above, below) > 2 * std::min(above, below);
  };
  const Weighed decisive = Decisive(now);
  if (!claim.probability && !samples.front().binomial && lopsided(decisive)) {
    advice.text = fmt::format(
        "The runs are skewed, so a rare large one could move the mean. {} A claim about a "
        "quantile, "
        "such as a bound with a probability, needs fewer.",
        advice.text);
  } else if (const Interval& interval = decisive.evidence.interval;
             Compare(interval, interval, decisive.evidence.allowed) == Verdict::kRefuted) {
    advice.text.insert(0, fmt::format("The wide interval [{:.4g}, {:.4g}] leaves it open. ",
                                      decisive.wide.lower, decisive.wide.upper));
  }
  return advice;
}

}  // namespace

void Decide(const Curve& curve, const Value& claim, const JudgeOptions& options,
            Judgement& judgement) {
  const double relative = RelativeTolerance(claim);
  CheckArgument(std::isfinite(relative) && relative >= 0, "tolerance", relative,
                "finite and not negative");
  CheckArgument(std::isfinite(claim.absolute_tolerance) && claim.absolute_tolerance >= 0,
                "absolute_tolerance", claim.absolute_tolerance, "finite and not negative");
  if (const auto probability = claim.probability) {
    CheckArgument(*probability > 0 && *probability < 1, "probability", *probability,
                  "between 0 and 1");
  }
  judgement.claim = Describe(claim, curve);

  if (!claim.probability) ScreenDivergence(curve, options.allowed_divergence);
  ScreenCurve(curve, claim.probability ? Diverged::kAreMisses : Diverged::kAreLeftOut);
  if (claim.probability && !curve.has_runs()) {
    RejectData("a table of means has no probabilities", "Give the single runs with their seeds.");
  }
  const std::vector<Sample> samples = SamplesOf(curve, claim);
  const Scales scales(curve, options.looks);
  const std::vector<Weighed> all = scales.Weigh(samples);
  for (const Weighed& weighed : all) judgement.values.push_back(weighed.evidence);
  const auto [decisive, wide, verdict] = Decisive(all);
  judgement.verdict = verdict;
  judgement.finding = Finding(curve, claim, decisive);
  if (!claim.probability) judgement.holds_within = LeastRelativeTolerance(claim, judgement.values);
  if (judgement.verdict != Verdict::kInconclusive) return;
  if (decisive.allowed.lower == decisive.allowed.upper) {
    RejectData(judgement.finding + ", and noisy data can never show an exact equality",
               "Give a tolerance; a target of zero needs an absolute one.");
  }
  judgement.advice = AdviseOnValues(curve, claim, scales, samples);
}

}  // namespace ratecheck::internal
