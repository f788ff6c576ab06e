#include "rates/rate_verdict.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <stdexcept>

#include "curves/log_curve.h"
#include "curves/screening.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck {
namespace {

// Half the gap between exponents a tenth apart, and about what three decades at 1% noise resolve.
constexpr double kDefaultTolerance = 0.05;
// Orders are whole numbers or halves, so this tells each from the next.
constexpr double kOrderTolerance = 0.25;
// An exponent from a formula may miss 0 by its round-off.
constexpr double kNoExponent = 1e-9;

std::string LawText(const Rate& claim, std::string axis) {
  const Declarations& declared = claim.declared;
  if (axis.find_first_of(" +-*/^") != std::string::npos) axis = fmt::format("({})", axis);
  std::string law = claim.exponent == 0 ? "1" : fmt::format("{}^{:.4g}", axis, claim.exponent);
  std::string logarithm =
      fmt::format("log({}{})", internal::AxisSign(declared) < 0 ? "1/" : "", axis);
  if (declared.geometric) {
    law = fmt::format("{}^{}", internal::FactorText(claim.exponent), axis);
    logarithm = axis;
  }
  if (declared.unknown_log_power) return fmt::format("{} {}^k", law, logarithm);
  if (declared.log_power == 0) return law;
  return fmt::format("{}{}{}", law == "1" ? "" : law + ' ', logarithm,
                     declared.log_power == 1 ? "" : fmt::format("^{:g}", declared.log_power));
}

bool HasDirection(const Declarations& declared) {
  return declared.limit || declared.levels || declared.clock;
}

}  // namespace

double DefaultTolerance(double exponent) {
  return kDefaultTolerance * std::max(1.0, std::abs(exponent));
}

Rate OrderOfMethod(double order, const RateOptions& options) {
  internal::CheckArgument(std::isfinite(order) && order > 0, "the order", order, "positive");
  return {.exponent = order,
          .tolerance = options.tolerance,
          .declared = options.declared,
          .of_method = true};
}

namespace internal {

void CheckTolerance(const std::optional<double>& tolerance) {
  if (!tolerance) return;
  CheckArgument(std::isfinite(*tolerance) && *tolerance > 0, "tolerance", *tolerance,
                "positive and finite");
}

void CheckDeclarations(const Declarations& declared) {
  CheckArgument(std::isfinite(declared.log_power), "log_power", declared.log_power, "finite");
  CheckArgument(std::isfinite(declared.floor), "floor", declared.floor, "finite");
  CheckArgument(!declared.unknown_floor || declared.floor == 0, "floor", declared.floor,
                "left out when the floor is unknown");
  CheckArgument(!declared.unknown_log_power || declared.log_power == 0, "log_power",
                declared.log_power, "left out when the power is unknown");
  if (const auto quantile = declared.quantile) {
    CheckArgument(*quantile > 0 && *quantile < 1, "quantile", *quantile, "between 0 and 1");
  }
  if (const auto levels = declared.levels) {
    CheckArgument(std::isfinite(*levels) && *levels > 1, "levels", *levels,
                  "above 1, such as 2 where each level halves the step");
    CheckArgument(!declared.geometric && !declared.clock, "levels", *levels,
                  "left out of a rate that is geometric or has a clock");
  }
  if (declared.geometric && declared.limit == Limit::kZero) {
    throw std::invalid_argument("a geometric rate is about growing sizes; remove the limit 0");
  }
}

void CheckRate(const Rate& claim) {
  CheckArgument(std::isfinite(claim.exponent), "exponent", claim.exponent, "finite");
  CheckTolerance(claim.tolerance);
  CheckDeclarations(claim.declared);
  if (claim.of_method && claim.declared.geometric) {
    throw std::invalid_argument("the order of a method is no geometric rate; declare its levels");
  }
  if (claim.declared.levels && !claim.declared.limit && claim.exponent < 0) {
    throw std::invalid_argument(fmt::format(
        "with levels the rate is in the step, in which a falling error has the exponent {:g}; for "
        "a rate in the number of points, declare the limit infinity",
        -claim.exponent));
  }
}

double UsualTolerance(const Rate& claim) {
  if (claim.of_method) return kOrderTolerance;
  const double exponent = claim.exponent_of_formula.value_or(claim.exponent);
  return claim.declared.geometric ? kDefaultTolerance * std::abs(exponent)
                                  : DefaultTolerance(exponent);
}

double ToleranceOf(const Rate& claim) {
  if (claim.tolerance) return *claim.tolerance;
  // By default a claim reaches at most halfway to a constant.
  const double from_constant = std::abs(claim.exponent_of_formula.value_or(claim.exponent));
  return claim.of_method || from_constant < kNoExponent
             ? UsualTolerance(claim)
             : std::min(UsualTolerance(claim), from_constant / 2);
}

bool HasDefaultTolerance(const Rate& claim) { return !claim.tolerance && !claim.of_method; }

bool IsJudgedOnItsLogarithm(const Rate& claim) {
  return HasDefaultTolerance(claim) && claim.declared.log_power != 0 && !claim.declared.geometric;
}

// Towards infinity an upper bound on a value caps its exponent; towards zero it is the reverse.
Interval AllowedExponents(const Rate& claim) {
  const double tolerance = ToleranceOf(claim);
  Interval allowed{claim.exponent - tolerance, claim.exponent + tolerance};
  if (claim.of_method) {  // However wide its tolerance, it is about an error that falls.
    if (claim.exponent > 0) allowed.lower = std::max(allowed.lower, 0.0);
    if (claim.exponent < 0) allowed.upper = std::min(allowed.upper, 0.0);
  }
  if (claim.order == Order::kTheta) return allowed;
  const bool capped = (claim.order == Order::kBigO) == (AxisSign(claim.declared) > 0);
  return capped ? Interval{-HUGE_VAL, allowed.upper} : Interval{allowed.lower, HUGE_VAL};
}

bool NamesAStep(std::string_view name) {
  // With a unit, as in "dt (s)" and "dx_km". Neither h nor "timestep" is one: they also count
  // things.
  std::string word(name.substr(0, name.find_first_of("([")));
  std::ranges::transform(word, word.begin(), [](unsigned char c) {
    return c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(c));
  });
  word += '_';
  constexpr std::array kSteps = {"dt_", "dx_",      "dy_",      "dz_",        "Δt_",
                                 "Δx_", "delta_t_", "delta_x_", "step_size_", "stepsize_"};
  return std::ranges::any_of(kSteps, [&](const char* step) { return word.starts_with(step); });
}

std::optional<Limit> LimitOfRefinement(const Curve& curve) {
  const std::vector<Point>& points = curve.points();
  if (points.empty()) return std::nullopt;
  if (points.back().size <= 1) return Limit::kZero;
  const auto whole = [](const Point& point) { return point.size == std::round(point.size); };
  if (std::ranges::all_of(points, whole)) return Limit::kInfinity;
  return std::nullopt;
}

Rate InTermsOfSize(const Curve& curve, Rate claim) {
  if (!HasDirection(claim.declared) && !claim.declared.geometric && NamesAStep(curve.size_name())) {
    claim.declared.limit = Limit::kZero;
  }
  if (!claim.of_method) return claim;
  if (!HasDirection(claim.declared)) {
    claim.declared.limit = LimitOfRefinement(curve);
    claim.limit_is_guessed = true;
  }
  if (HasDirection(claim.declared)) {
    claim.exponent = -AxisSign(claim.declared) * std::abs(claim.exponent);
  }
  return claim;
}

std::string AxisName(const Rate& claim, const std::string& size_name) {
  const Declarations& declared = claim.declared;
  if (declared.clock) return declared.clock_name;
  if (!declared.levels) return size_name;
  if (!claim.variable.empty() && claim.variable != size_name) return claim.variable;
  return AxisSign(declared) < 0 ? "h" : "N";
}

std::string Describe(const Rate& claim, const std::string& size_name) {
  const Declarations& declared = claim.declared;
  const std::string axis = AxisName(claim, size_name);
  const char* order = claim.order == Order::kTheta ? "Theta" : "O";
  if (claim.order == Order::kOmega) order = "Omega";
  std::string text = fmt::format("{}({})", order, LawText(claim, axis));
  if (declared.levels) {
    text += fmt::format(" with {} = {:g}^{}{}", axis, *declared.levels,
                        AxisSign(declared) < 0 ? "-" : "", size_name);
  } else if (declared.limit == Limit::kZero) {
    text += fmt::format(" as {} -> 0", size_name);
  }
  if (claim.of_method) {
    text = fmt::format("of order {:g}{}", std::abs(claim.exponent),
                       HasDirection(declared) ? ", so " + text : "");
  }
  if (declared.floor != 0) text += fmt::format(" above the floor {:g}", declared.floor);
  if (declared.unknown_floor) text += " above an unknown floor";
  if (declared.quantile) text += fmt::format(" for the {:g} quantile", *declared.quantile);
  if (IsJudgedOnItsLogarithm(claim)) {
    return fmt::format("{}, within {:g} in the logarithm's power", text, kLogPowerTolerance);
  }
  return fmt::format("{}, within {:.3g}{}", text, ToleranceOf(claim),
                     declared.geometric ? " in the factor's logarithm" : "");
}

}  // namespace internal
}  // namespace ratecheck
