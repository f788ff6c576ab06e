#include "ratecheck/running/measure_figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "curves.h"
#include "ratecheck/verify/statistics.h"
#include "searches.h"

namespace ratecheck::rates {
namespace {

bool IsTuned(const PlannedCurve& curve) { return curve.candidates.size() > 1; }
bool IsReference(const PlannedCurve& curve) { return curve.candidates[0].Inputs("y").empty(); }

// The curve as it is to be shown.
struct ChosenCurve {
  Sweep sweep;
  Sample sample;
  std::string note = {};
};

// At each size the setting with the lowest y of those that never diverged. One run keeps the
// setting that is best at its end.
ChosenCurve Choose(const FigurePlan& plan, const PlannedCurve& curve, const Runner& runner) {
  ChosenCurve shown{curve.candidates[0], {plan.replicates, IsTuned(curve) ? kTuningReplicates : 0}};
  if (!IsTuned(curve)) return shown;
  std::vector<Curve> trials;
  trials.reserve(curve.candidates.size());
  for (const Sweep& candidate : curve.candidates)
    trials.push_back(MeasuredCurve(candidate, "y", {kTuningReplicates}, runner));
  std::vector<std::string> settings;
  const std::size_t count = trials[0].points().size();
  for (std::size_t i = 0; i < count; ++i) {
    const auto score = [&](const Curve& trial) {
      const Point& point = trial.points()[plan.one_run ? count - 1 : i];
      return point.diverged > 0 ? std::numeric_limits<double>::infinity() : point.estimate.mean;
    };
    const auto best =
        static_cast<std::size_t>(std::ranges::min_element(trials, {}, score) - trials.begin());
    const double size = trials[0].points()[i].size;
    shown.sweep.setups[size] = curve.candidates[best].setups.at(size);
    if (const auto& constants = curve.candidates[best].observed[0].constants; !constants.empty())
      shown.sweep.observed[0].constants[size] = constants.at(size);
    if (i > 0 && settings.back().starts_with(curve.settings[best] + ' ')) continue;
    settings.push_back(
        fmt::format("{} from {} = {:g}", curve.settings[best], plan.result.x_label, size));
  }
  if (settings.size() == 1) settings[0].resize(settings[0].rfind(" from "));
  shown.note =
      fmt::format("{}: the best of {} settings, on {} runs that are not shown, is {}.", curve.label,
                  trials.size(), kTuningReplicates, fmt::join(settings, "; "));
  return shown;
}

void AddCurve(const PlannedCurve& planned, const Curve& curve, FigureResult& result) {
  FigureCurve drawn{planned.label, IsReference(planned)};
  double scale = 1;
  if (!planned.through.empty()) {
    scale = std::ranges::find(result.curves, planned.through, &FigureCurve::label)
                ->points[0]
                .estimate.mean /
            curve.points()[0].estimate.mean;
  }
  for (const Point& point : curve.points()) {
    drawn.points.push_back(
        {point.size,
         {scale * point.estimate.mean, std::abs(scale) * point.estimate.standard_error},
         point.replicates(),
         point.diverged});
  }
  result.curves.push_back(drawn);
}

void AddCells(const FigurePlan& plan, const Curve& curve, HeatMap& map) {
  if (plan.fits_exponents) {
    const auto fit =
        FitSlope(curve,
                 {.unknown_log_power = !curve.has_runs() &&
                                       curve.points().size() >= internal::kFewestSizesForLogPower},
                 {.may_round_off = false});
    if (const std::size_t cell = map.cells.size(); fit && cell < map.predicted.size()) {
      const Interval allowed = internal::AllowedExponents({.exponent = map.predicted[cell]});
      if (internal::Compare(fit->interval, *fit->wide, allowed) == Verdict::kRefuted)
        map.marked.push_back(cell);
    }
    map.cells.push_back(fit ? fit->slope : std::numeric_limits<double>::quiet_NaN());
    return;
  }
  std::vector<double> row;
  for (const Point& point : curve.points()) row.push_back(point.estimate.mean);
  map.cells.insert(map.cells.end(), row.begin(), row.end());
  if (plan.marks_peaks) map.peaks.push_back(PeakPlace(map.columns, row));
}

void NoteGaps(FigureResult& result) {
  std::vector<double> values = result.map ? result.map->cells : std::vector<double>();
  for (const FigureCurve& curve : result.curves) {
    for (const MeasuredPoint& point : curve.points) values.push_back(point.estimate.mean);
  }
  const auto missing =
      std::ranges::count_if(values, [](double value) { return !std::isfinite(value); });
  const auto hidden =
      std::ranges::count_if(values, [&](double value) { return result.logarithmic && value <= 0; });
  if (missing > 0) {
    result.notes.push_back(
        fmt::format("{} of {} values are missing: every run diverged, y is no number, or no slope "
                    "or optimum was found.",
                    missing, values.size()));
  }
  if (hidden > 0) {
    result.notes.push_back(
        fmt::format("{} of {} values are not positive, and show only with logarithmic = false.",
                    hidden, values.size()));
  }
}

void NoteSearches(const std::vector<ChosenCurve>& curves, std::vector<std::string>& notes) {
  for (const auto text : {&Found::problem, &Found::caveat}) {
    const auto first = std::ranges::find_if(
        curves, [&](const ChosenCurve& c) { return !FirstFinding(c.sweep, text).empty(); });
    if (first != curves.end())
      notes.push_back(fmt::format("Warning: {}.", FirstFinding(first->sweep, text)));
  }
}

FigureResult Draw(const FigurePlan& plan, const std::vector<ChosenCurve>& shown_curves,
                  const Runner& runner) {
  FigureResult result = plan.result;
  std::size_t diverged = 0;
  for (std::size_t k = 0; k < shown_curves.size(); ++k) {
    const Curve curve = MeasuredCurve(shown_curves[k].sweep, "y", shown_curves[k].sample, runner);
    for (const Point& point : curve.points()) {
      result.replicates = std::max(result.replicates, point.replicates());
      diverged = std::max(diverged, point.diverged);
    }
    if (!shown_curves[k].note.empty()) result.notes.push_back(shown_curves[k].note);
    if (result.map) {
      AddCells(plan, curve, *result.map);
    } else {
      AddCurve(plan.curves[k], curve, result);
    }
  }
  NoteSearches(shown_curves, result.notes);
  std::string refusal;  // One curve's is enough.
  for (const ChosenCurve& shown : shown_curves)
    refusal = std::max(refusal, FirstRefusal(shown.sweep, runner));
  if (!refusal.empty()) result.notes.push_back(fmt::format("Warning: {}.", refusal));
  std::vector<const Setup*> setups;
  for (const ChosenCurve& shown : shown_curves)
    std::ranges::copy(shown.sweep.SetupsToRun(), std::back_inserter(setups));
  NoteCondition(setups, result.notes);
  result.cache = runner.CacheUse(setups);
  NoteGaps(result);
  if (diverged > 0) {
    result.notes.push_back(
        fmt::format("Up to {} of {} runs diverged at one point; means are over any survivors.",
                    diverged, result.replicates));
  }
  return result;
}

}  // namespace

std::vector<FigureResult> MeasureFigures(const std::vector<FigurePlan>& plans, Runner& runner) {
  for (const FigurePlan& plan : plans) {
    for (const PlannedCurve& curve : plan.curves) {
      if (!IsTuned(curve) || IsReference(curve)) continue;
      for (const Sweep& candidate : curve.candidates)
        RequestSweep(candidate, {kTuningReplicates}, runner);
    }
  }
  runner.Run("tuning figures");

  std::vector<std::vector<ChosenCurve>> shown_curves(plans.size());
  std::vector<Sought> sought;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    for (const PlannedCurve& curve : plans[i].curves)
      shown_curves[i].push_back(Choose(plans[i], curve, runner));
    for (ChosenCurve& shown : shown_curves[i]) sought.push_back({&shown.sweep, shown.sample.count});
  }
  RunSearches(sought, runner, "figures");
  for (const std::vector<ChosenCurve>& curves : shown_curves) {
    for (const ChosenCurve& shown : curves) {
      if (!shown.sweep.Inputs("y").empty()) RequestSweep(shown.sweep, shown.sample, runner);
    }
  }
  runner.Run("figures");

  std::vector<FigureResult> results;
  results.reserve(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i)
    results.push_back(Draw(plans[i], shown_curves[i], runner));
  return results;
}

}  // namespace ratecheck::rates
