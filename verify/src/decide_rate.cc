#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

#include "decide.h"
#include "screening.h"
#include "slope.h"

namespace ratecheck::internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

void CheckTolerance(const std::optional<double>& tolerance) {
  if (!tolerance) return;
  CheckArgument(std::isfinite(*tolerance) && *tolerance > 0, "tolerance", *tolerance,
                "positive and finite");
}

std::string AxisName(const std::string& size_name, const Declarations& declared) {
  return declared.clock ? declared.clock_name : size_name;
}

std::string Describe(const Rate& claim, const std::string& size_name, double tolerance) {
  const Declarations& declared = claim.declared;
  std::string axis = AxisName(size_name, declared);
  if (axis.find_first_of(" +-*/^") != std::string::npos) axis = fmt::format("({})", axis);

  std::string law = claim.exponent == 0 ? "1" : fmt::format("{}^{:.4g}", axis, claim.exponent);
  if (declared.log_power != 0 || declared.unknown_log_power) {
    law += fmt::format(" log({}{})", AxisSign(declared) < 0 ? "1/" : "", axis);
    if (declared.unknown_log_power) {
      law += "^k";
    } else if (declared.log_power != 1) {
      law += fmt::format("^{:g}", declared.log_power);
    }
  }
  const char* order = claim.order == Order::kTheta ? "Theta" : "O";
  if (claim.order == Order::kOmega) order = "Omega";
  std::string text = fmt::format("{}({})", order, law);
  if (declared.limit == Limit::kZero) text += fmt::format(" as {} -> 0", size_name);
  if (declared.floor != 0) text += fmt::format(" above the floor {:g}", declared.floor);
  if (declared.unknown_floor) text += " above an unknown floor";
  if (declared.quantile) text += fmt::format(" for the {:g} quantile", *declared.quantile);
  return fmt::format("{}, within {:.3g}", text, tolerance);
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

// Towards infinity an upper bound on a value caps its exponent; towards zero it is the reverse.
Interval AllowedExponents(const Rate& claim) {
  const double tolerance = claim.tolerance.value_or(DefaultTolerance(claim.exponent));
  Interval allowed{claim.exponent - tolerance, claim.exponent + tolerance};
  if (claim.order == Order::kTheta) return allowed;
  const bool capped = (claim.order == Order::kBigO) == (AxisSign(claim.declared) > 0);
  return capped ? Interval{-kInfinity, allowed.upper} : Interval{allowed.lower, kInfinity};
}

void Decide(const Curve& curve, const Rate& claim, const JudgeOptions& options,
            Judgement& judgement) {
  CheckArgument(std::isfinite(claim.exponent), "exponent", claim.exponent, "finite");
  CheckTolerance(claim.tolerance);
  CheckDeclarations(claim.declared);
  const double tolerance = claim.tolerance.value_or(DefaultTolerance(claim.exponent));
  judgement.claim = Describe(claim, judgement.size_name, tolerance);

  const SlopeAnalysis analysis = AnalyzeSlope(curve, claim.declared, options);
  const SlopeFit& fit = analysis.fit;
  const Interval allowed = AllowedExponents(claim);
  judgement.rate = {AxisName(judgement.size_name, claim.declared), fit, claim.exponent, allowed};
  judgement.notes.insert(judgement.notes.end(), analysis.notes.begin(), analysis.notes.end());
  judgement.finding = fmt::format("slope {:.3f}, interval {}", fit.slope, ToString(fit.interval));
  if (fit.log_power) judgement.finding += fmt::format(", k = {:.2f}", *fit.log_power);
  judgement.verdict = Compare(fit.interval, allowed, fit.guard);
  if (judgement.verdict == Verdict::kInconclusive) {
    judgement.advice = AdviseOnSlope(curve, analysis, tolerance);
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
  const bool faster = claim.pace == Pace::kFaster;
  judgement.claim = faster ? "faster than the other curve" : "the same rate as the other curve";

  const SlopeAnalysis first = AnalyzeSlope(curve, claim.declared, options);
  const SlopeAnalysis second = AnalyzeOther(other, other_declared, options);
  const double tolerance = claim.tolerance.value_or(DefaultTolerance(first.fit.slope) +
                                                    DefaultTolerance(second.fit.slope));
  judgement.claim += fmt::format(", {} {:.3g}", faster ? "by more than" : "within", tolerance);
  for (const std::string& note : first.notes) judgement.notes.push_back(note);
  for (const std::string& note : second.notes) {
    if (std::ranges::count(first.notes, note) == 0)
      judgement.notes.push_back("Other curve: " + note);
  }

  // Brackets are not variances, so their widths add. This also holds whatever the two share.
  const Interval difference{first.fit.interval.lower - second.fit.interval.upper,
                            first.fit.interval.upper - second.fit.interval.lower};
  Interval allowed{-tolerance, tolerance};
  if (faster) {
    allowed = AxisSign(claim.declared) > 0 ? Interval{-kInfinity, -tolerance}
                                           : Interval{tolerance, kInfinity};
  }
  judgement.comparison = {first.fit, second.fit, difference, allowed};
  judgement.finding = fmt::format("slopes {:.3f} and {:.3f}, difference in {}", first.fit.slope,
                                  second.fit.slope, ToString(difference));
  judgement.verdict = Compare(difference, allowed, first.fit.guard + second.fit.guard);
  if (judgement.verdict != Verdict::kInconclusive) return;

  const auto width = [](const SlopeFit& fit) { return fit.interval.upper - fit.interval.lower; };
  const bool first_is_wider = width(first.fit) >= width(second.fit);
  judgement.advice = first_is_wider ? AdviseOnSlope(curve, first, tolerance / 2)
                                    : AdviseOnSlope(other, second, tolerance / 2);
  judgement.advice.runs_cannot_help = first.exact && second.exact;
  judgement.advice.text.insert(
      0, fmt::format("The {} curve has the wider interval. ", first_is_wider ? "first" : "other"));
}

}  // namespace ratecheck::internal
