// The lowest point of each curve of equal compute. It counts only if the data show it: the lowest
// loss and the fitted minimum lie between the other sizes, and on each side some loss is higher by
// twice the scatter about the fit.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "least_loss.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/scaling/runs_table.h"
#include "ratecheck/verify/judge.h"
#include "ratecheck/verify/statistics.h"

namespace ratecheck::rates {
namespace {

// A compute that is worked out from rounded sizes is not exactly its budget.
constexpr double kSameBudget = 1.001;

void AddMinimum(double budget, const FigureCurve& curve, ScalingStudy& study) {
  const LeastLoss least = FindLeastLoss(curve.points);
  for (const double stray : least.strays) {
    study.notes.push_back(
        fmt::format("Warning: a loss of {:g} in the budget {:g} is far above its neighbours, and "
                    "does not count for the minimum. Did that run diverge?",
                    stray, budget));
  }
  if (least.objection.empty()) {
    study.minima.push_back({{least.size, budget}, least.loss});
  } else {
    study.notes.push_back(
        fmt::format("The budget {:g} {}, and is left out.", budget, least.objection));
  }
}

}  // namespace

ScalingStudy StudyIsoflop(const Runs& runs) {
  const std::string& size = runs.names[0];
  const std::string& compute = runs.names[1];
  ScalingStudy study{.law = fmt::format("the best {} = K {}^a", size, compute),
                     .notes = runs.notes};
  std::map<double, FigureCurve> budgets;
  std::vector<LawPoint> points = runs.points;
  if (points.empty()) RejectData(runs.file, "it has no runs");
  std::ranges::stable_sort(points, {}, [](const LawPoint& point) { return point.sizes[1]; });
  for (double budget = 0; const LawPoint& point : points) {
    if (point.sizes[1] > kSameBudget * budget) budget = point.sizes[1];
    budgets[budget].points.push_back({point.sizes[0], {point.value}});
  }
  FigureResult curves{.id = "isoflop/curves",
                      .title = "The loss within each budget",
                      .caption =
                          "Each minimum is that of a parabola on logarithmic axes, or of a falling "
                          "and a rising power.",
                      .x_label = size,
                      .y_label = runs.names[2],
                      .logarithmic = false};
  constexpr double kLargestEvenRange = 10;
  curves.logarithmic = std::ranges::max(points, {}, &LawPoint::value).value >
                       kLargestEvenRange * std::ranges::min(points, {}, &LawPoint::value).value;
  for (auto& [budget, curve] : budgets) {
    std::ranges::stable_sort(curve.points, {}, &MeasuredPoint::size);
    curve.label = fmt::format("{:g}", budget);
    AddMinimum(budget, curve, study);
    curves.curves.push_back(curve);
  }
  if (study.minima.size() < kFewestSizes) {
    RejectData(runs.file,
               "{} of its {} values of {} have a minimum between three or more sizes, and an "
               "exponent needs {}; add sizes on both sides of each minimum, with the same {} to "
               "within 0.1%. {}",
               study.minima.size(), budgets.size(), compute, kFewestSizes, compute,
               study.notes.empty() ? "" : "For example: " + study.notes.back());
  }

  std::vector<double> x;
  std::vector<double> y;
  FigureCurve minima{"minima", true};
  FigureResult optimum{.id = "isoflop/optimum",
                       .title = "The best " + size + " for each budget",
                       .x_label = compute,
                       .y_label = size,
                       .curves = {{"minima", false, {}, true}}};
  for (const LawPoint& minimum : study.minima) {
    x.push_back(std::log(minimum.sizes[1]));
    y.push_back(std::log(minimum.sizes[0]));
    minima.points.push_back({minimum.sizes[0], {minimum.value}});
    optimum.curves[0].points.push_back({minimum.sizes[1], {minimum.sizes[0]}});
  }
  const internal::Polynomial line(x, y, 1);
  const auto freedom = static_cast<double>(x.size() - 2);
  const double noise =
      internal::StudentQuantile(freedom, kErrorRate / 2) * std::sqrt(line.squares / freedom);
  const double slope = line.coefficients[1];
  const double slope_reach = noise / std::sqrt(line.spread);
  const double log_reach =
      noise * std::sqrt(1 / (freedom + 2) + line.centre * line.centre / line.spread);
  study.estimates = {{"a", slope, {slope - slope_reach, slope + slope_reach}, "the exponent"},
                     {"K",
                      std::exp(line.At(0)),
                      {std::exp(line.At(0) - log_reach), std::exp(line.At(0) + log_reach)},
                      "the coefficient"}};
  optimum.curves.push_back({fmt::format("slope {:.3f}", slope), true});
  for (const double end : {x.front(), x.back()})
    optimum.curves[1].points.push_back({std::exp(end), {std::exp(line.At(end))}});
  curves.curves.push_back(minima);
  study.figures = {optimum, curves};
  return study;
}

}  // namespace ratecheck::rates
