#include <algorithm>

#include "command_line.h"
#include "outputs.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/machine.h"

namespace ratecheck::rates {
namespace {

// For the first estimate of the time left: one curve of every family, on one core.
constexpr double kSecondsPerCurve = 0.18;
constexpr std::uint64_t kMostCurves = 10'000'000;

Reply CalibrateMethod(const std::size_t& curves, const CommonOptions& common) {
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

}  // namespace

void AddCalibrate(CommandLine& line, CommonOptions& common) {
  auto [command, curves] =
      line.Add("calibrate", "Measure the method's own error rates, and add them to the report",
               {"ratecheck calibrate", "ratecheck calibrate --curves 10000 --seed 2 --no-report"},
               CalibrateMethod);
  curves = 2000;
  command.Count("--curves", fmt::format("In each family (default {})", curves), curves, 1,
                kMostCurves);
  AddOptionalOut(command, common);
  AddRunnerOptions(command, common);
}

}  // namespace ratecheck::rates
