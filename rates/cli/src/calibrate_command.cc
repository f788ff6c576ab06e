#include <algorithm>

#include "commands.h"
#include "ratecheck/reports/results_json.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/threads.h"
#include "report_folder.h"

namespace ratecheck::rates {
namespace {

// For the first estimate of the time left: one curve of every family, on one core.
constexpr double kSecondsPerCurve = 0.18;

}  // namespace

Reply CalibrateMethod(std::size_t curves, const CommonOptions& common) {
  PrepareReportFolder(common.out);
  // The table joins the verdicts of an earlier report; it must not cost the user those.
  Results results = EarlierResults(common.out)
                        .value_or(Results{.seed = common.runner.seed, .build = ThisBuild()});

  const ForEach on_threads = [&](std::size_t count, const std::function<void(std::size_t)>& task) {
    const double seconds = kSecondsPerCurve * static_cast<double>(curves);
    Progress progress(common.runner.display, "calibrating", seconds, common.runner.threads);
    RunInOrder(count, common.runner.threads, [&](std::size_t i) {
      task(i);
      progress.Advance(seconds / static_cast<double>(count));
    });
  };
  Calibration calibration = Calibrate(curves, common.runner.seed, on_threads);
  calibration.version = ThisBuild().version;
  results.calibration = calibration;

  const std::string closing_line = SaveReport(results, common.out);
  const bool met = std::ranges::all_of(calibration.targets, &CalibrationTarget::met);
  return {
      common.json ? reports::ToJson(results) : reports::TerminalSummary(calibration) + closing_line,
      met ? ExitCode::kAsExpected : ExitCode::kContradicted};
}

}  // namespace ratecheck::rates
