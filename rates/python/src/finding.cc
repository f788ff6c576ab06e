#include "finding.h"

#include <fmt/format.h>

#include <algorithm>

#include "ratecheck/reports/summary.h"

namespace ratecheck::rates {
namespace {

auto TableOf(const std::string& name, const Judgement& judgement) {
  return [=](reports::Markup markup) {
    return reports::ConvergenceTable({{name, &judgement}}, markup);
  };
}

Finding OfClaim(const ClaimResult& claim) {
  Finding finding{claim.id, claim.verdict};
  finding.text = fmt::format("{}: {}\n", claim.id, reports::VerdictName(claim));
  if (!claim.verdict) finding.text += claim.not_run_reason + '\n';
  for (const CheckResult& check : claim.checks)
    finding.text += fmt::format("{} {}", check.quantity, ToString(check.judgement));
  if (claim.solver) finding.text += fmt::format("solver: {}\n", reports::Solved(claim));
  finding.plots = reports::PlotsOf(claim);
  if (const CheckResult* check = claim.decisive_check()) {
    finding.judgement = check->judgement;
    finding.table = TableOf(check->quantity, check->judgement);
  }
  return finding;
}

}  // namespace

Finding FindingOf(const std::vector<Fit>& fits, const FitOptions& options) {
  Finding finding{.text = FitsText(fits),
                  .plots = {MainPlot(ResultsOf(fits, options, ""))},
                  .table = [fits](reports::Markup markup) { return FitsTable(fits, markup); }};
  if (options.check.is_claim) finding.verdict = JointVerdict(fits);
  if (fits.size() > 1) {
    for (const Fit& fit : fits) finding.parts.push_back(FindingOf({fit}, options));
    return finding;
  }
  finding.name = fits[0].Id();
  finding.judgement = fits[0].judgement();
  if (fits[0].law) finding.estimates = FloorEstimates(*fits[0].law);
  return finding;
}

Finding FindingOf(const Results& results) {
  Finding finding{
      .text = reports::TerminalSummary(results, false),
      .table = [results](reports::Markup markup) { return reports::ClaimTables(results, markup); }};
  std::ranges::transform(results.claims, std::back_inserter(finding.parts), OfClaim);
  for (const FigureResult& figure : results.figures) {
    Finding& part = finding.parts.emplace_back(Finding{figure.id});
    part.text = fmt::format("{}: {}\n", figure.id,
                            figure.not_run_reason.empty() ? figure.title : figure.not_run_reason);
    part.judgement.notes = figure.notes;
    if (figure.not_run_reason.empty()) part.plots = {reports::PlotOf(figure)};
  }
  return finding;
}

}  // namespace ratecheck::rates
