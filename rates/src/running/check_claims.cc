#include "running/check_claims.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ratecheck::rates {
namespace {

Curve MeasuredCurve(const std::map<double, Setup>& setups, const std::string& quantity,
                    std::size_t replicates, const Lab& lab) {
  std::vector<Replicate> runs;
  for (const auto& [size, setup] : setups) {
    const std::size_t index = setup.experiment->QuantityIndex(quantity, "");
    std::uint64_t replicate = 0;
    for (const Outcome& outcome : lab.Outcomes(setup, replicates)) {
      runs.push_back({size, replicate++, outcome.empty() ? 0 : outcome[index], outcome.empty()});
    }
  }
  return Curve::FromRuns(std::move(runs));
}

CheckResult JudgeCheck(const Plan& plan, const Check& check, std::size_t replicates,
                       const Lab& lab) {
  const Curve curve =
      MeasuredCurve(plan.setups, check.quantity, replicates, lab).Named(plan.size_name);
  const Curve other =
      MeasuredCurve(plan.other_setups, check.quantity, replicates, lab).Named(plan.size_name);
  CheckResult result{check.quantity,
                     JudgePrediction(check.prediction, curve, other, plan.judge_options),
                     check.tolerance_reason};
  if (const auto* shape = check.As<Shape>()) result.range = {shape->from, shape->to};
  if (const auto* value = check.As<Value>()) result.of_probability = value->probability.has_value();
  if (const auto* rate = check.As<Rate>()) {
    result.predicted_exponent = rate->exponent;
    if (rate->declared.clock) {
      Declarations plain = rate->declared;
      plain.clock = nullptr;
      if (const auto fit = FitSlope(curve, plain, plan.judge_options))
        result.slope_without_clock = fit->slope;
    }
  }
  return result;
}

void ApplyCeiling(const Ceiling& ceiling, const Curve& curve, ClaimResult& result) {
  Column column{ceiling.quantity};
  for (const Point& point : curve.points()) column.values.push_back(point.estimate.mean);
  result.columns.push_back(column);
  const auto [least, most] = std::ranges::minmax(column.values);
  for (CheckResult& check : result.checks) {
    Judgement& judgement = check.judgement;
    if (judgement.advice.runs_cannot_help) continue;
    judgement.notes.push_back(
        fmt::format("{} is {:.2g} to {:.2g}; a verdict counts while it is at most {:g}.",
                    ceiling.quantity, least, most, ceiling.most));
    if (most <= ceiling.most) continue;
    judgement.verdict = Verdict::kInconclusive;
    judgement.finding = fmt::format("{} reaches {:.2g}, above the claim's ceiling of {:g}",
                                    ceiling.quantity, most, ceiling.most);
    judgement.advice = {.runs_cannot_help = true,
                        .text = fmt::format("Choose parameters that lower {}.", ceiling.quantity)};
  }
}

ClaimResult JudgeClaim(const Plan& plan, std::size_t replicates, const Lab& lab) {
  ClaimResult result = plan.result;
  for (const Check& check : plan.checks) {
    result.checks.push_back(JudgeCheck(plan, check, replicates, lab));
  }
  for (const Ceiling& ceiling : plan.ceilings) {
    ApplyCeiling(ceiling, MeasuredCurve(plan.setups, ceiling.quantity, replicates, lab), result);
  }
  const auto any = [&](Verdict verdict) {
    return std::ranges::any_of(
        result.checks, [&](const CheckResult& c) { return c.judgement.verdict == verdict; });
  };
  result.verdict = any(Verdict::kInconclusive) ? Verdict::kInconclusive : Verdict::kHolds;
  if (any(Verdict::kRefuted)) result.verdict = Verdict::kRefuted;
  return result;
}

bool NeedsAnotherLook(const ClaimResult& result) {
  return result.verdict == Verdict::kInconclusive && result.looks_used < result.looks_planned &&
         std::ranges::any_of(result.checks, WorthAnotherLook, &CheckResult::judgement);
}

}  // namespace

std::vector<ClaimResult> CheckClaims(const std::vector<Plan>& plans, Lab& lab) {
  std::vector<ClaimResult> results;
  std::vector<std::size_t> open;
  for (const Plan& plan : plans) {
    if (!plan.setups.empty()) open.push_back(results.size());
    results.push_back(plan.result);
  }
  for (std::size_t look = 1, growth = 1; !open.empty(); ++look, growth *= kReplicateGrowth) {
    for (const std::size_t i : open) {
      for (const auto* setups : {&plans[i].setups, &plans[i].other_setups}) {
        for (const auto& sized : *setups) lab.Request(sized.second, growth * plans[i].replicates);
      }
    }
    lab.Run(fmt::format("look {}: {} claim{}", look, open.size(), open.size() == 1 ? "" : "s"));
    for (const std::size_t i : open) {
      results[i] = JudgeClaim(plans[i], growth * plans[i].replicates, lab);
      results[i].looks_used = look;
    }
    std::erase_if(open, [&](std::size_t i) { return !NeedsAnotherLook(results[i]); });
  }
  return results;
}

}  // namespace ratecheck::rates
