#include "ratecheck/verify/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "distributions.h"
#include "families.h"
#include "log_curve.h"
#include "screening.h"
#include "slope.h"

namespace ratecheck {
namespace {

using internal::Bits;
using internal::Family;
using internal::Specimen;

constexpr std::array kRates = {&ErrorRates::cover, &ErrorRates::false_refutation,
                               &ErrorRates::false_pass, &ErrorRates::pass, &ErrorRates::far};
constexpr std::array kRules = {&FamilyRates::method, &FamilyRates::least_squares,
                               &FamilyRates::fixed_tolerance};

// Counts what a rule says of the true exponent, and of wrong ones on either side of it.
template <typename Rule>
void Count(double exponent, bool covered, Rule verdict_on, ErrorRates& counts) {
  const double tolerance = DefaultTolerance(exponent);
  const Verdict of_truth = verdict_on(exponent);
  counts.cover += covered ? 1 : 0;
  counts.pass += of_truth == Verdict::kHolds ? 1 : 0;
  counts.false_refutation += of_truth == Verdict::kRefuted ? 1 : 0;
  for (const double side : {-tolerance, tolerance}) {
    counts.false_pass += verdict_on(exponent + 2 * side) == Verdict::kHolds ? 0.5 : 0;
    counts.far += verdict_on(exponent + 10 * side) == Verdict::kRefuted ? 0.5 : 0;
  }
}

// The slope and the textbook interval of one straight line. It gets the same declarations.
std::pair<double, Interval> LeastSquares(const Specimen& specimen) {
  const auto points = internal::TakeLogs(specimen.measurement.AtLook(1), specimen.declared).points;
  const auto n = static_cast<double>(points.size());
  double mean_t = 0;
  double mean_z = 0;
  for (const internal::LogPoint& point : points) {
    mean_t += point.t / n;
    mean_z += point.z / n;
  }
  double tt = 0;
  double tz = 0;
  double zz = 0;
  for (const internal::LogPoint& point : points) {
    tt += (point.t - mean_t) * (point.t - mean_t);
    tz += (point.t - mean_t) * (point.z - mean_z);
    zz += (point.z - mean_z) * (point.z - mean_z);
  }
  const double slope = internal::AxisSign(specimen.declared) * tz / tt;
  const double width = internal::StudentQuantile(n - 2, kErrorRate / 2) *
                       std::sqrt(std::max(zz - tz * tz / tt, 0.0) / (n - 2) / tt);
  return {slope, {slope - width, slope + width}};
}

void CountSpecimen(const Specimen& specimen, FamilyRates& counts) {
  const double p = specimen.exponent;
  const double tolerance = DefaultTolerance(p);
  const auto judge = [&](double claimed) {
    return Judge(specimen.measurement, Rate{Order::kTheta, claimed, tolerance, specimen.declared});
  };
  const Judgement of_truth = judge(p);
  Count(
      p, of_truth.rate && of_truth.rate->fit.interval.Contains(p),
      [&](double claimed) { return claimed == p ? of_truth.verdict : judge(claimed).verdict; },
      counts.method);

  std::pair<double, Interval> line;
  try {
    line = LeastSquares(specimen);
  } catch (const internal::Undecidable&) {
    return;  // Data that no rule can fit count as inconclusive for all of them.
  }
  Count(
      p, line.second.Contains(p),
      [&](double claimed) {
        return internal::Compare(line.second, {claimed - tolerance, claimed + tolerance});
      },
      counts.least_squares);
  Count(
      p, false,
      [&](double claimed) {
        return std::abs(line.first - claimed) < tolerance ? Verdict::kHolds : Verdict::kRefuted;
      },
      counts.fixed_tolerance);
}

void AddScaled(const FamilyRates& rates, double numerator, double denominator, FamilyRates& sum) {
  for (const auto rule : kRules) {
    for (const auto rate : kRates) sum.*rule.*rate += rates.*rule.*rate * numerator / denominator;
  }
}

FamilyRates MeasureFamily(const Family& family, std::size_t curves, Bits& bits) {
  FamilyRates counts;
  for (std::size_t i = 0; i < curves; ++i) CountSpecimen(family.draw(bits), counts);
  FamilyRates percent{family.name};
  AddScaled(counts, 100, static_cast<double>(curves), percent);
  return percent;
}

void MeasurePower(DriftPower& power, std::size_t curves, Bits& bits) {
  std::vector<double> needed;
  for (std::size_t i = 0; i < curves; ++i) {
    const Specimen specimen =
        internal::DrawSlowDrift(bits, power.sizes, power.decades, power.standard_error);
    const Interval interval =
        FitSlope(specimen.measurement.AtLook(1)).value_or(SlopeFit{}).interval;
    needed.push_back(
        std::max(specimen.exponent - interval.lower, interval.upper - specimen.exponent));
  }
  std::ranges::sort(needed);
  const double nine_in_ten = needed[(9 * curves + 9) / 10 - 1];
  for (const double tolerance : {0.075, 0.06, 0.05, 0.04, 0.03}) {
    if (nine_in_ten <= tolerance) power.tolerance = tolerance;
  }
}

std::vector<CalibrationTarget> Targets(const Calibration& calibration) {
  const auto worst = [&](double ErrorRates::*rate) {
    double most = 0;
    for (const FamilyRates& family : calibration.families)
      most = std::max(most, family.method.*rate);
    return most;
  };
  const ErrorRates& mean = calibration.mean.method;
  const ErrorRates& looks = calibration.three_looks.method;
  std::vector<CalibrationTarget> targets = {
      {"mean false refutations", mean.false_refutation, 0.3, true},
      {"mean false passes", mean.false_pass, 0.2, true},
      {"mean coverage", mean.cover, 90, false},
      {"false refutations, worst family", worst(&ErrorRates::false_refutation), 2.5, true},
      {"false passes, worst family", worst(&ErrorRates::false_pass), 1, true},
      {"false refutations, three looks", looks.false_refutation, 0.3, true},
      {"false passes, three looks", looks.false_pass, 0.3, true},
      {"passes, three looks", looks.pass, 97, false}};
  for (std::size_t i = 0; i < calibration.families.size(); ++i) {
    const Family& family = internal::Families()[i];
    if (family.least_pass == 0) continue;
    targets.push_back(
        {"passes, " + family.name, calibration.families[i].method.pass, family.least_pass, false});
  }
  return targets;
}

}  // namespace

Calibration Calibrate(std::size_t curves, std::uint64_t seed, const ForEach& for_each) {
  internal::CheckArgument(curves > 0, "curves", 0, "positive");
  const std::vector<Family>& families = internal::Families();
  Calibration calibration{seed, curves, std::vector<FamilyRates>(families.size()), {"mean"}};
  for (const auto& [decades, sizes] :
       {std::pair(2.0, 7U), std::pair(2.5, 7U), std::pair(3.0, 9U)}) {
    for (const double error : {0.003, 0.005, 0.01})
      calibration.power.push_back({decades, sizes, error});
  }

  // Each task has its own generator and its own slot, so their order cannot matter.
  for_each(1 + families.size() + calibration.power.size(), [&](std::size_t task) {
    Bits bits(ReplicateSeed(seed, task));
    if (task == 0) {
      calibration.three_looks =
          MeasureFamily({"three looks from 2% error", internal::DrawWithThreeLooks}, curves, bits);
    } else if (task <= families.size()) {
      calibration.families[task - 1] = MeasureFamily(families[task - 1], curves, bits);
    } else {
      MeasurePower(calibration.power[task - 1 - families.size()], curves, bits);
    }
  });
  for (const FamilyRates& family : calibration.families) {
    AddScaled(family, 1, static_cast<double>(families.size()), calibration.mean);
  }
  calibration.targets = Targets(calibration);
  return calibration;
}

}  // namespace ratecheck
