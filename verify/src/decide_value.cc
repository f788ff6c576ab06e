// Value claims hold at every size or not at all, so the error rate is shared among the sizes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

#include "advice.h"
#include "decide.h"
#include "distributions.h"
#include "screening.h"
#include "slope.h"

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

// The evidence as it would be with `factor` times the replicates and the same means and shares.
std::vector<ValueEvidence> Weigh(const Curve& curve, const Value& claim, int looks, double factor) {
  const double tail = kErrorRate / 2 / looks / static_cast<double>(curve.points().size());

  std::vector<ValueEvidence> evidence;
  for (const Point& point : curve.points()) {
    const double target = claim.target(point.size);
    CheckArgument(std::isfinite(target), "the target at " + SizeLabel(curve, point.size), target,
                  "finite");
    const Interval allowed = AllowedValues(claim, target);
    if (claim.probability) {
      // A diverged run is a trial that missed.
      const auto trials = static_cast<double>(point.replicates());
      const auto hits = static_cast<double>(std::ranges::count_if(
          point.runs, [&](const Replicate& run) { return allowed.Contains(run.value); }));
      evidence.push_back({point.size,
                          target,
                          hits / trials,
                          BinomialBounds(factor * hits, factor * trials, tail),
                          {*claim.probability, 1}});
    } else if (CountsSuccesses(point)) {
      const double trials = factor * static_cast<double>(point.runs.size());
      const double mean = point.estimate.mean;
      evidence.push_back(
          {point.size, target, mean, BinomialBounds(mean * trials, trials, tail), allowed});
    } else {
      const auto [mean, error] = point.estimate;
      const double width =
          StudentQuantile(curve.degrees_of_freedom(), tail) * error / std::sqrt(factor);
      evidence.push_back({point.size, target, mean, {mean - width, mean + width}, allowed});
    }
  }
  return evidence;
}

Verdict VerdictAt(const ValueEvidence& value) { return Compare(value.interval, value.allowed); }

// The size that speaks for the claim: a refuted one, else an undecided one, else the closest call.
const ValueEvidence& Decisive(const std::vector<ValueEvidence>& evidence) {
  return *std::ranges::min_element(evidence, {}, [](const ValueEvidence& value) {
    const Verdict verdict = VerdictAt(value);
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
  judgement.values = Weigh(curve, claim, options.looks, 1);
  const ValueEvidence& decisive = Decisive(judgement.values);
  judgement.verdict = VerdictAt(decisive);
  judgement.finding = Finding(curve, claim, decisive);
  if (judgement.verdict != Verdict::kInconclusive) return;
  if (decisive.allowed.lower == decisive.allowed.upper) {
    RejectData(judgement.finding + ", and noisy data can never show an exact equality",
               "Give a tolerance; a target of zero needs an absolute one.");
  }
  judgement.advice = AdviseReplicates(curve, [&](double factor) {
    return VerdictAt(Decisive(Weigh(curve, claim, options.looks, factor))) !=
           Verdict::kInconclusive;
  });
}

}  // namespace ratecheck::internal
