#include "ratecheck/verify/judgement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

#include "ratecheck/verify/lists.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck {
namespace {

std::string SlopeText(const SlopeFit& fit, double slope) {
  return fit.factor ? internal::FactorText(slope) : fmt::format("{:.3f}", slope);
}

std::string SlopeCells(const SlopeFit& fit, double size) {
  const auto point = std::ranges::find(fit.points, size, &FitPoint::size);
  if (point == fit.points.end()) return "  not used";
  std::string slope;
  if (const auto local = point->local_slope) {
    slope = fmt::format("{:>7}", SlopeText(fit, local->mean));
    if (const double error = local->standard_error; error > 0) {
      slope += fit.factor ? fmt::format(" +- {:.2g}", error * std::exp(local->mean))
                          : fmt::format(" +- {:.3f}", error);
    }
  }
  const bool in_window = std::cmp_less_equal(fit.points.end() - point, fit.window);
  return fmt::format("  {:<17}{}", slope, in_window ? "  fitted" : "");
}

Estimate FittedAt(const SlopeFit& fit, double size) {
  const auto* point = FindIn(fit.points, size, &FitPoint::size);
  return point == nullptr ? Estimate{std::nan(""), std::nan("")} : point->adjusted;
}

std::string ValueCells(const std::vector<ValueEvidence>& values, double size) {
  const auto* value = FindIn(values, size, &ValueEvidence::size);
  if (value == nullptr) return "";
  return fmt::format("  [{:.5g}, {:.5g}] in [{:.5g}, {:.5g}]", value->interval.lower,
                     value->interval.upper, value->allowed.lower, value->allowed.upper);
}

void AddLine(std::string& text, std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  text += line + '\n';
}

std::string PointTable(const Judgement& judgement) {
  const SlopeFit* fit = nullptr;
  if (judgement.rate) fit = &judgement.rate->fit;
  if (judgement.comparison) fit = &judgement.comparison->first;
  std::string last_heading = judgement.values.empty() ? "" : "interval in allowed range?";
  if (fit != nullptr)
    last_heading = (fit->factor ? "local factor" : "local slope") + OfAdjusted("the mean", *fit);
  // The slopes beside them are the quantile's.
  const bool of_quantile = judgement.quantile && fit != nullptr;
  std::string table;
  AddLine(table, fmt::format("{:>12} {:>12} {:>10} {:>6}  {}", judgement.size_name,
                             of_quantile ? "quantile" : "mean", "stderr", "runs", last_heading));
  // Exact values that tend to a limit differ only in their later digits.
  const auto are_alike = [](const MeasuredPoint& a, const MeasuredPoint& b) {
    return a.estimate.standard_error == 0 && std::abs(a.estimate.mean / b.estimate.mean - 1) < 0.01;
  };
  const int digits =
      std::ranges::adjacent_find(judgement.points, are_alike) != judgement.points.end() ? 9 : 5;
  constexpr std::size_t kMostRows = 100;  // Of more, only those of the fit are listed.
  for (const MeasuredPoint& point : judgement.points) {
    if (fit != nullptr && judgement.points.size() > kMostRows &&
        !Contains(fit->points, point.size, &FitPoint::size)) {
      continue;
    }
    const auto [mean, error] = of_quantile ? FittedAt(*fit, point.size) : point.estimate;
    std::string line =
        fmt::format("{:>12.6g} {:>12.{}g} {:>10} {:>6}", point.size, mean, digits,
                    error == 0 ? "exact" : fmt::format("{:.2g}", error),
                    point.replicates == 0 ? "" : fmt::format("{}", point.replicates));
    line +=
        fit != nullptr ? SlopeCells(*fit, point.size) : ValueCells(judgement.values, point.size);
    if (point.diverged > 0) line += fmt::format("  {} diverged", point.diverged);
    AddLine(table, line);
  }
  return table;
}

std::string LocalSlopes(const SlopeFit& fit) {
  std::string text;
  for (const FitPoint& point : fit.points) {
    if (point.local_slope) text += ' ' + SlopeText(fit, point.local_slope->mean);
  }
  return text;
}

std::string InCpp(const Advice::Option& option) {
  if (option.key == "allow_diverged") return "JudgeOptions::allowed_divergence";
  if (option.key == "iteration_order") return fmt::format("HasIterationOrder({})", option.value);
  if (option.key == "limit") return option.value == "0" ? "Limit::kZero" : "Limit::kInfinity";
  if (option.key == "from" || option.key == "to") return "";
  return fmt::format(".{} = {}", option.key, option.value);
}

}  // namespace

std::string internal::WithOptions(std::string text, const std::vector<Advice::Option>& options,
                                  const std::function<std::string(const Advice::Option&)>& spell) {
  std::vector<std::string> spelled = Mapped(options, spell);
  std::erase(spelled, "");
  if (spelled.empty()) return text;
  return text.insert(text.size() - (text.ends_with('.') ? 1 : 0),
                     fmt::format(" ({})", Join(spelled, ", or ")));
}

std::string internal::FactorText(double exponent) {
  constexpr double kMostDigits = 15;
  const double digits =
      std::clamp(3 - std::floor(std::log10(std::abs(exponent))), 4.0, kMostDigits);
  return fmt::format("{:.{}g}", std::exp(exponent), static_cast<int>(digits));
}

std::string internal::FactorText(const Interval& exponents) {
  return fmt::format("{}{}, {}{}", std::isinf(exponents.lower) ? '(' : '[',
                     FactorText(exponents.lower), FactorText(exponents.upper),
                     std::isinf(exponents.upper) ? ')' : ']');
}

Verdict internal::Compare(const Interval& interval, const Interval& wide, const Interval& allowed) {
  if (allowed.Contains(interval.lower) && allowed.Contains(interval.upper)) return Verdict::kHolds;
  const bool outside = wide.lower > allowed.upper || wide.upper < allowed.lower;
  return outside ? Verdict::kRefuted : Verdict::kInconclusive;
}

std::string_view ToString(Verdict verdict) {
  if (verdict == Verdict::kHolds) return "holds";
  return verdict == Verdict::kRefuted ? "refuted" : "inconclusive";
}

std::string ToString(const Interval& interval) {
  return fmt::format("{}, {}",
                     std::isinf(interval.lower) ? "(-inf" : fmt::format("[{:.3f}", interval.lower),
                     std::isinf(interval.upper) ? "inf)" : fmt::format("{:.3f}]", interval.upper));
}

void Judgement::Withhold(std::string fault, Advice remedy) {
  verdict = Verdict::kInconclusive;
  finding = std::move(fault);
  advice = std::move(remedy);
  holds_within.reset();
  ruled_out.reset();
}

std::string Adjusted(std::string name, const SlopeFit& fit) {
  if (fit.less) name += " less " + *fit.less;
  if (!fit.divided_by) return name;
  return fmt::format("{} / {}", fit.less ? '(' + name + ')' : name, *fit.divided_by);
}

std::string OfAdjusted(const std::string& name, const SlopeFit& fit) {
  return fit.less || fit.divided_by ? " of " + Adjusted(name, fit) : "";
}

std::string WhatIsShown(const Judgement& judgement) {
  std::string text;
  if (const auto tolerance = judgement.holds_within) {
    constexpr double kAsGoodAsNone = 1e-9;
    // Two digits, rounded up, so that the printed number does too.
    const double unit = std::pow(10, std::floor(std::log10(*tolerance)) - 1);
    text = *tolerance < kAsGoodAsNone
               ? "The claim holds within any tolerance."
               : fmt::format("The claim {} within a stated tolerance of {:.3g}.",
                             judgement.holds() ? "holds" : "would hold only",
                             std::ceil(*tolerance / unit) * unit);
  }
  if (const auto& possible = judgement.ruled_out) {
    const bool geometric = judgement.rate && judgement.rate->fit.factor;
    const char* what = judgement.comparison ? "Differences" : "Exponents";
    if (judgement.rate && judgement.rate->axis_name == kErrorBefore) what = "Orders";
    text += fmt::format("{}{} outside {} are ruled out.", text.empty() ? "" : " ",
                        geometric ? "Factors" : what,
                        geometric ? internal::FactorText(*possible) : ToString(*possible));
  }
  return text;
}

std::string ToString(const Judgement& judgement) {
  // Without a claim there is only a finding.
  const bool claimed = !judgement.claim.empty();
  std::string text =
      claimed ? fmt::format("{}: {}\n  found:   ", ToString(judgement.verdict), judgement.claim)
              : "";
  text += judgement.finding + '\n';
  if (const auto& rate = judgement.rate; rate && claimed) {
    std::string allowed =
        rate->fit.factor ? internal::FactorText(rate->allowed) : ToString(rate->allowed);
    if (rate->logarithm)
      allowed = ToString(rate->logarithm->allowed) + " for the logarithm's power";
    text += fmt::format("  allowed: {}\n", allowed);
  }
  if (const auto& comparison = judgement.comparison) {
    text += fmt::format("  allowed: {}\n  other:   interval {}, local slopes{}\n",
                        ToString(comparison->allowed), ToString(comparison->other.interval),
                        LocalSlopes(comparison->other));
  }
  if (const std::string shown = WhatIsShown(judgement); !shown.empty()) {
    text += fmt::format("  shown:   {}\n", shown);
  }
  if (const Advice& advice = judgement.advice; !advice.text.empty()) {
    text +=
        fmt::format("  advice:  {}\n", internal::WithOptions(advice.text, advice.options, InCpp));
  }
  for (const std::string& note : judgement.notes) text += fmt::format("  note:    {}\n", note);
  return text + PointTable(judgement);
}

std::ostream& operator<<(std::ostream& out, Verdict verdict) { return out << ToString(verdict); }

std::ostream& operator<<(std::ostream& out, const Judgement& judgement) {
  return out << ToString(judgement);
}

}  // namespace ratecheck
