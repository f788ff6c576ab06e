// verify, and report, which repeats its last step.
#include <algorithm>

#include "claims/plan.h"
#include "cli/commands.h"
#include "cli/report_folder.h"
#include "ratecheck/reports/results_json.h"
#include "ratecheck/reports/summary.h"
#include "running/check_claims.h"

namespace ratecheck::rates {
namespace {

ExitCode ExitCodeOf(const std::vector<Selected>& selected,
                    const std::vector<ClaimResult>& results) {
  ExitCode code = ExitCode::kAsExpected;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].contradicted()) return ExitCode::kContradicted;
    const bool wanted = results[i].verdict || selected[i].by_exact_id;
    if (wanted && !results[i].as_expected()) code = ExitCode::kInconclusive;
  }
  return code;
}

// A report keeps its error rates through a new run, as long as they are this release's.
std::optional<Calibration> EarlierCalibration(const ReportFolder& folder) {
  try {
    std::optional<Calibration> calibration = EarlierResults(folder).value_or(Results()).calibration;
    if (calibration && calibration->version == ThisBuild().version) return calibration;
  } catch (const InputError&) {
    // Unreadable results have nothing to keep, and are about to be replaced.
  }
  return std::nullopt;
}

}  // namespace

Reply Verify(const VerifyOptions& options, const CommonOptions& common) {
  const std::vector<Selected> selected = SelectClaims(options.claims, options.only);
  const bool has_precision = std::ranges::any_of(selected, [](const Selected& claim) {
    return claim.spec.experiment->FindKey("precision") != nullptr;
  });
  const std::vector<Plan> plans = MakePlans(
      selected, {options.budget, AssignmentsFor(options.assignments, common, has_precision),
                 options.replicates, common.lab.seed});
  PrepareReportFolder(common.out);

  Lab lab(common.lab);
  const Results results{common.lab.seed, options.budget, ThisBuild(), CheckClaims(plans, lab),
                        EarlierCalibration(common.out)};
  const std::string closing_line = SaveReport(results, common.out);
  return {common.json ? reports::ToJson(results)
                      : reports::TerminalSummary(results, common.colour) + closing_line,
          ExitCodeOf(selected, results.claims)};
}

Reply Report(const std::string& results_file, const CommonOptions& common) {
  const Results results = LoadResults(results_file);
  PrepareReportFolder(common.out);
  const std::string closing_line = SaveReport(results, common.out);
  return {common.json ? reports::ToJson(results) : closing_line};
}

}  // namespace ratecheck::rates
