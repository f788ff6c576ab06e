#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <stdexcept>
#include <string>

#include "claims/decide.h"
#include "curves/screening.h"
#include "ratecheck/verify/law.h"
#include "ratecheck/verify/lists.h"
#include "rates/rate_verdict.h"
#include "rates/slope.h"

namespace ratecheck::internal {
namespace {

std::string Finding(const RateEvidence& rate) {
  const SlopeFit& fit = rate.fit;
  std::string text =
      fit.factor ? "factor " + FactorText(fit.slope) : fmt::format("slope {:.3f}", fit.slope);
  text += ", interval " + (fit.factor ? FactorText(fit.interval) : ToString(fit.interval));
  if (fit.log_power) text += fmt::format(", k = {:.2f}", *fit.log_power);
  if (const auto& logarithm = rate.logarithm) {
    text += fmt::format("; the logarithm has the power {:.2f}, interval [{:.2f}, {:.2f}]",
                        logarithm->power, logarithm->interval.lower, logarithm->interval.upper);
  }
  if (rate.extrapolation) text += "; " + ExtrapolationText(*rate.extrapolation);
  return text;
}

// Whether the last value stands above the one before, by more than noise.
bool EndsRising(const SlopeFit& fit, const Declarations& declared) {
  const auto [slope, error] = *fit.points.back().local_slope;
  return AxisSign(declared) * slope >= 2 * error;
}

void LeaveOpen(Judgement& judgement, std::string advice, std::vector<Advice::Option> options = {}) {
  judgement.verdict = Verdict::kInconclusive;
  judgement.advice = {
      .runs_cannot_help = true, .text = std::move(advice), .options = std::move(options)};
}

// What to do if the curve is not of the kind that the claim is about, whatever its exponent.
std::optional<std::string> WhyItCannotHold(const SlopeFit& fit, const Rate& claim) {
  if (claim.of_method && EndsRising(fit, claim.declared)) {
    return "The error does not fall at the last refinement. Find out why, or refine further.";
  }
  if (claim.declared.geometric && IsRatherAPowerLaw(fit)) {
    return "The curve is straighter on a log-log plot, so it may be a power law, whose factor "
           "tends to 1. Extend the sizes, or claim a power.";
  }
  return std::nullopt;
}

// Whole sizes were taken for counts, but the claim may be right if they are steps.
bool MayBeAboutSteps(const Curve& curve, Rate claim, const JudgeOptions& options) {
  if (!claim.limit_is_guessed || claim.declared.limit != Limit::kInfinity) return false;
  claim.declared.limit = Limit::kZero;
  claim.limit_is_guessed = false;
  const Judgement as_steps = Judge(curve, claim, options);
  return as_steps.rate && as_steps.verdict != Verdict::kRefuted;
}

// By its name the size counts the unknowns of a mesh, and in two or three dimensions the order is
// possible. Declaring dim would not do here, since its steps often span too little for a verdict.
bool MayCountUnknowns(const Curve& curve, Rate claim, const JudgeOptions& options) {
  const auto is_named = [&](const char* word) {
    return boost::algorithm::icontains(curve.size_name(), word);
  };
  if (!claim.of_method || !claim.limit_is_guessed || claim.declared.limit != Limit::kInfinity ||
      !(is_named("dof") || is_named("unknowns")))
    return false;
  return std::ranges::any_of(std::array{2.0, 3.0}, [&](double dim) {
    Rate in_a_mesh = claim;
    in_a_mesh.exponent /= dim;
    in_a_mesh.tolerance = ToleranceOf(claim) / dim;
    in_a_mesh.limit_is_guessed = false;
    return Judge(curve, in_a_mesh, options).verdict != Verdict::kRefuted;
  });
}

bool IsInGrowingSize(const Declarations& declared) {
  return !declared.geometric && !declared.refines() && !declared.clock && AxisSign(declared) > 0;
}

// The order of a method and that of an iteration have one name, and nothing else in common.
void PointToIterationOrder(const Curve& curve, const Rate& claim, Judgement& judgement) {
  const std::optional<double> order = SuperlinearOrder(curve);
  if (!order || claim.declared.refines() || claim.declared.unknown_floor) return;
  const std::string seen =
      fmt::format("each value is about the one before to the power {:.1f}", *order);
  if (claim.of_method) {
    RejectData(
        seen + ", as in Newton's method",
        fmt::format("An order is a power of the step. If {} counts iterations, claim the order "
                    "of the iteration.",
                    curve.size_name()),
        {{"iteration_order", fmt::format("{:g}", std::abs(claim.exponent))}});
  }
  judgement.notes.push_back(fmt::format("At the end {}, which is an iteration's order.", seen));
}

// The claim does not hold, but the sizes may not be what they were taken for.
void WithholdIfSizesAreMisread(const Curve& curve, const Rate& claim, const JudgeOptions& options,
                               Judgement& judgement) {
  const Declarations& declared = claim.declared;
  if (IsInGrowingSize(declared) && LooksLikeLevels(curve)) {
    LeaveOpen(
        judgement,
        fmt::format("Each step of {0} cuts the value by a like factor. If {0} counts iterations, "
                    "claim a geometric rate such as Theta(0.5^k). If it is a level of refinement, "
                    "give the mesh size, or declare what a level divides the step by.",
                    curve.size_name()),
        {{"levels", "2"}});
  } else if (judgement.verdict == Verdict::kRefuted && MayBeAboutSteps(curve, claim, options)) {
    LeaveOpen(judgement,
              fmt::format("The error grows with {0}, as it would with a step. If {0} counts "
                          "points, declare the limit infinity, and the claim is refuted. If it is "
                          "a step, declare that it tends to 0.",
                          curve.size_name()),
              {{"limit", "0"}});
  } else if (judgement.verdict == Verdict::kRefuted && MayCountUnknowns(curve, claim, options)) {
    LeaveOpen(judgement,
              fmt::format("In one dimension the claim is refuted. If {} counts the unknowns of a "
                          "mesh in more, declare how many.",
                          curve.size_name()),
              {{"dim", "2"}});
  }
}

// Nothing if a fitted law has decided. It does not while a later look could mend the differences.
std::optional<SlopeAnalysis> AnalyzeOrDecideByLaw(const Curve& curve, const Rate& claim,
                                                  const JudgeOptions& options,
                                                  Judgement& judgement) {
  const bool floor = claim.declared.unknown_floor;
  if (floor && !IsRefinementStudy(curve, claim) && curve.points().size() < FewestLawPoints(1))
    judgement.notes.push_back(
        fmt::format("Fitting the floor's value takes {} sizes.", FewestLawPoints(1)));
  // Single runs of uneven sizes, as in a scaling law, scatter too much for their differences.
  if (FitsALaw(curve, claim, options) && !InConstantRatio(PlaceOnAxis(curve, claim.declared))) {
    DecideByLaw(curve, claim, options, judgement);
    return std::nullopt;
  }
  try {
    SlopeAnalysis analysis = AnalyzeSlope(curve, claim.declared, options);
    if (floor)
      analysis.notes.emplace_back(
          "The slope is that of the falls from size to size, in which any floor cancels.");
    return analysis;
  } catch (const Undecidable& fault) {
    const bool can_wait = options.looks > 1 && !fault.advice().runs_cannot_help;
    if (can_wait || !DecideByLaw(curve, claim, options, judgement)) throw;
    return std::nullopt;
  }
}

SlopeAnalysis AnalyzeOther(const Curve& other, const Declarations& declared,
                           const JudgeOptions& options) {
  try {
    return AnalyzeSlope(other, declared, options);
  } catch (const Undecidable& fault) {
    throw Undecidable(fmt::format("in the other curve, {}", fault.what()), fault.advice());
  }
}

}  // namespace

void Decide(const Curve& curve, const Rate& stated, const JudgeOptions& options,
            Judgement& judgement) {
  CheckRate(stated);
  const Rate claim = InTermsOfSize(curve, stated);
  const Declarations& declared = claim.declared;
  judgement.claim = Describe(claim, judgement.size_name);
  judgement.quantile = declared.quantile;
  PointToIterationOrder(curve, claim, judgement);
  if (claim.of_method && !declared.limit && !declared.refines() && !declared.clock) {
    ScreenCurve(curve);
    RejectData(fmt::format("{} may be a step or a count of points", judgement.size_name),
               "Declare the limit: 0 for a step, or infinity for a count.");
  }

  const bool is_study = IsRefinementStudy(curve, claim);
  if (is_study && curve.points().size() == kFewestSizes) {
    DescribeThreeGrids(curve, claim, judgement);
    return;
  }
  const std::optional<SlopeAnalysis> analyzed =
      AnalyzeOrDecideByLaw(curve, claim, options, judgement);
  if (!analyzed) return;
  const SlopeAnalysis& analysis = *analyzed;
  const SlopeFit& fit = analysis.fit;
  const RateVerdict found =
      claim.unknown_factor ? RateVerdict{Verdict::kInconclusive} : VerdictOn(analysis, claim);
  judgement.rate = {AxisName(claim, judgement.size_name), fit, claim.exponent,
                    AllowedExponents(claim), found.logarithm};
  NameAdjustments(declared, judgement.rate->axis_name, judgement.rate->fit);
  if (is_study) Extrapolate(curve, claim, *judgement.rate);
  Append(judgement.notes, analysis.notes);
  judgement.finding = Finding(*judgement.rate);
  judgement.verdict = found.verdict;
  judgement.ruled_out = fit.wide;
  if (claim.unknown_factor) {
    DecideOnAnyFactor(curve, claim, analysis, judgement);
    return;
  }
  const bool falls = AxisSign(declared) * claim.exponent < 0;
  if (judgement.verdict == Verdict::kRefuted && falls && analysis.may_be_round_off) {
    judgement.verdict = Verdict::kInconclusive;
    judgement.advice = *analysis.doubt;
    judgement.ruled_out.reset();
  } else if (judgement.verdict == Verdict::kInconclusive) {
    judgement.advice = AdviseOnRate(curve, analysis, claim, found);
  }
  const std::optional<std::string> obstacle = WhyItCannotHold(fit, claim);
  if (!obstacle) judgement.holds_within = LeastTolerance(fit, claim);
  if (!judgement.holds()) {
    WithholdIfSizesAreMisread(curve, claim, options, judgement);
  } else if (obstacle) {
    LeaveOpen(judgement, *obstacle);
  }
}

void Decide(const Curve& curve, const Curve& other, const Comparison& claim,
            const JudgeOptions& options, Judgement& judgement) {
  const Declarations other_declared = claim.declared_for_other.value_or(claim.declared);
  CheckTolerance(claim.tolerance);
  CheckDeclarations(claim.declared);
  CheckDeclarations(other_declared);
  if (AxisSign(claim.declared) != AxisSign(other_declared)) {
    throw std::invalid_argument("two curves can be compared only towards the same limit");
  }
  if (claim.declared.geometric != other_declared.geometric) {
    throw std::invalid_argument("a geometric rate can be compared only with another one");
  }
  const bool faster = claim.pace == Pace::kFaster;
  judgement.quantile = claim.declared.quantile;
  judgement.claim = faster ? "faster than the other curve" : "the same rate as the other curve";

  const SlopeAnalysis first = AnalyzeSlope(curve, claim.declared, options);
  const SlopeAnalysis second = AnalyzeOther(other, other_declared, options);
  const auto default_for = [&](const SlopeAnalysis& analysis) {
    return UsualTolerance({.exponent = analysis.fit.slope, .declared = claim.declared});
  };
  const double tolerance = claim.tolerance.value_or(default_for(first) + default_for(second));
  judgement.claim += fmt::format(", {} {:.3g}", faster ? "by more than" : "within", tolerance);
  for (const std::string& note : first.notes) judgement.notes.push_back(note);
  for (const std::string& note : second.notes) {
    if (!Contains(first.notes, note)) judgement.notes.push_back("Other curve: " + note);
  }

  judgement.comparison =
      WeighComparison(first.fit, second.fit, {claim.pace, tolerance, claim.declared});
  const auto name = [&](const Declarations& declared, SlopeFit& fit) {
    NameAdjustments(declared, AxisName({.declared = declared}, judgement.size_name), fit);
  };
  name(claim.declared, judgement.comparison->first);
  name(other_declared, judgement.comparison->other);
  judgement.finding = fmt::format("slopes {:.3f} and {:.3f}, difference in {}", first.fit.slope,
                                  second.fit.slope, ToString(judgement.comparison->difference));
  judgement.verdict = VerdictOn(*judgement.comparison, tolerance);
  const Interval& difference = judgement.comparison->difference;
  judgement.ruled_out = WideDifference(*judgement.comparison);
  if (!faster) judgement.holds_within = std::max(-difference.lower, difference.upper) + 1e-12;
  if (!faster && !claim.tolerance && judgement.holds() && !judgement.ruled_out->Contains(0)) {
    LeaveOpen(judgement,
              "The exponents differ, though by little, and the default tolerance is only for "
              "corrections that fade. State a tolerance if that is close enough.");
    return;
  }
  if (judgement.verdict != Verdict::kInconclusive) return;

  const bool first_is_wider = HalfWidth(first.fit.interval) >= HalfWidth(second.fit.interval);
  judgement.advice = first_is_wider ? AdviseOnSlope(curve, first, tolerance / 2)
                                    : AdviseOnSlope(other, second, tolerance / 2);
  judgement.advice.runs_cannot_help &= first.exact && second.exact;
  judgement.advice.text.insert(
      0, fmt::format("The {} curve has the wider interval. ", first_is_wider ? "first" : "other"));
}

}  // namespace ratecheck::internal
