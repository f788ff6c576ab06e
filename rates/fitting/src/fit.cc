#include "ratecheck/fitting/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/baseline.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

void SettleOrder(TableCurve& read, Rate& rate) {
  const bool stated = rate.declared.limit || rate.declared.levels;
  rate = internal::InTermsOfSize(read.curve, rate);
  if (stated || read.curve.points().empty()) return;
  const std::string& name = read.curve.size_name();
  if (!rate.declared.limit)
    Reject("",
           "{} is neither at most 1 nor whole throughout; pass --limit 0 if it is a step, or "
           "--limit infinity if it counts points",
           name);
  read.notes.push_back(fmt::format("{} was taken for {}; --limit says otherwise.", name,
                                   rate.declared.limit == Limit::kZero
                                       ? "a step, since none is above 1"
                                       : "a count of points along one axis, since all are whole"));
}

// Sizes up to 1 are nearly always steps that tend to 0. A bound would turn into its opposite if
// they were not, so it gets no guess.
void SettleLimit(TableCurve& read, Rate& rate) {
  if (rate.declared.limit || read.even) return;
  const std::string& name = read.curve.size_name();
  const bool small = !read.curve.points().empty() && read.curve.points().back().size <= 1 &&
                     Normalized(name).find("epoch") == std::string::npos;
  if (small && rate.order != Order::kTheta)
    Reject("",
           "no {} is above 1, and a bound depends on where it tends; pass --limit 0 or --limit "
           "infinity",
           name);
  if (small)
    read.notes.push_back(fmt::format(
        "No {} is above 1, so it was taken to tend to 0; --limit says otherwise.", name));
  rate.declared.limit = small ? Limit::kZero : Limit::kInfinity;
}

}  // namespace

Rate RateOf(const FitOptions& options) {
  if (options.expect && options.order)
    Reject("", "--expect and --order are two claims; remove one");
  if (options.tolerance && !options.has_claim())
    Reject("", "--tolerance needs a claim; add --expect or --order");
  const Declarations& declared = options.declared;
  if (options.order) return OrderOfMethod(*options.order, {options.tolerance, declared});
  if (!options.expect) return {.declared = declared};
  try {
    Rate rate = ParseRate(*options.expect, {options.tolerance, declared});
    if (declared.limit && rate.declared.limit != declared.limit)
      Reject("", "--expect and --limit name different limits; remove one");
    rate.variable.clear();               // Messages use the column's name.
    std::ignore = Judge(Curve(), rate);  // Throws if the claim contradicts itself.
    return rate;
  } catch (const std::invalid_argument& error) {
    Reject("--expect", "{}", error.what());
  }
}

void SettleRate(TableCurve& read, Rate& rate) {
  const std::string& name = read.curve.size_name();
  if (!rate.declared.limit && !read.even && !rate.declared.clock && internal::NamesAStep(name)) {
    rate.declared.limit = Limit::kZero;
    read.notes.push_back(
        fmt::format("{} was taken for a step, by its name; --limit says otherwise.", name));
  }
  if (rate.of_method) SettleOrder(read, rate);
  SettleLimit(read, rate);
}

Fit FitCurve(TableCurve read, Rate rate, const FitOptions& options) {
  SettleRate(read, rate);
  if (read.even && !options.has_claim() && !rate.declared.levels) {
    rate.declared.geometric = true;
    read.notes.push_back(fmt::format(
        "The curve is straight on a semi-log plot, so the rate is geometric: each unit of {} "
        "multiplies {} by the factor.",
        read.curve.size_name(), read.quantity));
  }
  const JudgeOptions judge_options{.allowed_divergence = options.allowed_divergence,
                                   .seed = options.seed};
  Judgement judgement = Judge(read.curve, rate, judge_options);
  const std::optional<LawFit> law = FitFloorLaw(read.curve, rate, judge_options);
  if (law && !law->identifies_floor() && !judgement.finding.ends_with(law->FloorWarning()))
    judgement.notes.push_back("For the law, " + law->FloorWarning() + '.');
  judgement.notes.insert(judgement.notes.begin(), read.notes.begin(), read.notes.end());
  if (read.curve.points().empty()) {
    judgement.finding = fmt::format("every cell of {} is empty, or has no usable {}", read.quantity,
                                    read.curve.size_name());
    judgement.advice.text = "Mend those runs, or leave them out with --where or --y.";
  }
  if (!options.has_claim()) {
    judgement.claim.clear();
    judgement.holds_within.reset();
    if (judgement.rate && (!law || law->identifies_floor())) judgement.advice = {};
  }
  return {reports::OneLine(read.group), read.quantity, judgement, NoiseOf(read.curve), law, rate};
}

std::vector<Fit> FitCurves(const FitOptions& options, const CurveReading& read) {
  CurveRequest request = options.request;
  if (request.from > request.to) Reject("", "--from is above --to; swap them");
  const Rate rate = RateOf(options);
  request.values = ValuesFor(rate.declared);
  request.even = rate.declared.geometric || rate.declared.levels;
  if (!options.has_claim() && !request.even && !rate.declared.unknown_floor &&
      !rate.declared.clock && rate.declared.limit != Limit::kZero) {
    request.is_even = [&](const Curve& curve) {
      return internal::LooksGeometric(curve, rate.declared,
                                      {.allowed_divergence = options.allowed_divergence});
    };
  }
  std::vector<Fit> fits;
  for (TableCurve& curve : read(request)) {
    for (std::string& note : curve.notes) note = reports::OneLine(note);
    fits.push_back(FitCurve(std::move(curve), rate, options));
  }
  return fits;
}

Verdict JointVerdict(const std::vector<Fit>& fits) {
  const auto refuted = [](const Fit& fit) {
    return fit.has_verdict() && fit.judgement.verdict == Verdict::kRefuted;
  };
  const auto open = [](const Fit& fit) {
    return fit.has_verdict() ? !fit.judgement.holds() : !fit.judgement.advice.text.empty();
  };
  if (std::ranges::any_of(fits, refuted)) return Verdict::kRefuted;
  return std::ranges::any_of(fits, open) ? Verdict::kInconclusive : Verdict::kHolds;
}

}  // namespace ratecheck::rates
