// verify, and report, which repeats its last step.
#include <algorithm>
#include <set>

#include "claims/plan.h"
#include "cli/commands.h"
#include "cli/report_folder.h"
#include "ratecheck/reports/results_json.h"
#include "ratecheck/reports/summary.h"
#include "running/check_claims.h"
#include "running/measure_figures.h"

namespace ratecheck::rates {
namespace {

ExitCode ExitCodeOf(const std::vector<Selected>& selected, const Results& results) {
  std::set<std::string> asked_for;
  for (const Selected& claim : selected) {
    if (claim.by_exact_id) asked_for.insert(claim.spec.id);
  }
  if (std::ranges::any_of(results.claims, &ClaimResult::contradicted))
    return ExitCode::kContradicted;
  const bool open = std::ranges::any_of(results.claims, [&](const ClaimResult& claim) {
    return (claim.verdict || asked_for.contains(claim.id)) && !claim.as_expected();
  });
  const bool undrawn = std::ranges::any_of(results.figures, [&](const FigureResult& figure) {
    return asked_for.contains(figure.id) && !figure.not_run_reason.empty();
  });
  return open || undrawn ? ExitCode::kInconclusive : ExitCode::kAsExpected;
}

// A report keeps its error rates through a new run, as long as they are this release's.
std::optional<Calibration> EarlierCalibration(const ReportFolder& folder) {
  try {
    std::optional<Calibration> calibration = EarlierResults(folder).value_or(Results()).calibration;
    if (calibration && calibration->version == ThisBuild().version) return calibration;
  } catch (const InputError&) {
    return std::nullopt;  // Unreadable results have nothing to keep, and are about to be replaced.
  }
  return std::nullopt;
}

}  // namespace

Reply Verify(const VerifyOptions& options, const CommonOptions& common) {
  const Selection selection = SelectClaims(options.claims, options.only);
  std::vector<const Experiment*> experiments;
  experiments.reserve(selection.claims.size());
  for (const Selected& claim : selection.claims) experiments.push_back(claim.spec.experiment);
  const Plans plans = MakePlans(
      selection.claims, {options.budget, AssignmentsFor(options.assignments, common, experiments),
                         options.replicates, common.lab.seed});
  PrepareReportFolder(common.out);

  Lab lab(common.lab);
  Results results{common.lab.seed,
                  options.budget,
                  ThisBuild(),
                  CheckClaims(plans.claims, lab),
                  EarlierCalibration(common.out),
                  MeasureFigures(plans.figures, lab)};
  for (const PaperSpec& paper : selection.papers) results.papers.push_back(paper.record);
  const std::string closing_line = SaveReport(results, common.out);
  return {common.json ? reports::ToJson(results)
                      : reports::TerminalSummary(results, common.colour) + closing_line,
          ExitCodeOf(selection.claims, results)};
}

Reply Report(const std::string& results_file, const CommonOptions& common) {
  const Results results = LoadResults(results_file);
  PrepareReportFolder(common.out);
  const std::string closing_line = SaveReport(results, common.out);
  return {common.json ? reports::ToJson(results) : closing_line};
}

}  // namespace ratecheck::rates
