#include "finding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/lists.h"

namespace ratecheck::rates {
namespace {

void AddTables(const auto& table, Finding& finding) {
  finding.markdown = table(reports::Markup::kMarkdown);
  finding.latex = table(reports::Markup::kLatex);
}

void AddCheck(const CheckResult& check, Finding& finding) {
  finding.judgement = check.judgement;
  AddTables(
      [&](reports::Markup markup) {
        return reports::ConvergenceTable({{check.quantity, &check.judgement}}, markup);
      },
      finding);
}

std::string ColumnsText(const std::vector<Column>& columns) {
  std::string text;
  for (const auto& [name, values] : columns)
    text += fmt::format("{} by size: {:.3g}\n", name, fmt::join(values, ", "));
  return text;
}

Finding OfClaim(const ClaimResult& claim) {
  Finding finding{claim.id, claim.verdict};
  finding.text = fmt::format("{}: {}\n", claim.id, reports::VerdictName(claim));
  if (!claim.verdict) finding.text += claim.not_run_reason + '\n';
  for (const CheckResult& check : claim.checks)
    finding.text += fmt::format("{} {}", check.quantity, ToString(check.judgement));
  if (claim.solver) finding.text += fmt::format("solver: {}\n", reports::Solved(claim));
  if (const CheckResult* check = claim.decisive_check()) {
    finding.drawn = reports::ToJson(Results{.claims = {claim}});
    AddCheck(*check, finding);
  }
  return finding;
}

Finding OfCell(const Cell& cell) {
  Finding finding{
      Join(Mapped(cell.place, [](const Setting& s) { return s.name + " = " + s.text; }), ", "),
      cell.verdict()};
  finding.text = fmt::format("{}\n{}{}", finding.name, ToString(cell.check.judgement),
                             ColumnsText(cell.columns));
  finding.drawn = reports::ToJson(
      Results{.figures = {{.title = finding.name, .exponents = {{{}, cell.check}}}}});
  finding.columns = cell.columns;
  AddCheck(cell.check, finding);
  return finding;
}

// It holds only if some exponent was predicted, and all that were hold.
std::optional<Verdict> VerdictOnAll(const std::vector<Cell>& cells) {
  for (const Verdict verdict : {Verdict::kRefuted, Verdict::kInconclusive, Verdict::kHolds}) {
    if (Contains(cells, verdict, &Cell::verdict)) return verdict;
  }
  return std::nullopt;
}

}  // namespace

Finding FindingOf(const std::vector<Fit>& fits, const FitOptions& options,
                  const std::vector<Column>& columns) {
  Results drawn = ResultsOf(fits, options, "");
  if (fits.size() > 1) drawn = {.figures = {drawn.figures[0]}};
  Finding finding{.text = FitsText(fits) + ColumnsText(columns), .drawn = reports::ToJson(drawn)};
  AddTables([&](reports::Markup markup) { return FitsTable(fits, markup); }, finding);
  if (options.check.is_claim) finding.verdict = JointVerdict(fits);
  if (fits.size() > 1) {
    for (const Fit& fit : fits) finding.parts.push_back(FindingOf({fit}, options, columns));
    return finding;
  }
  finding.name = fits[0].Id();
  finding.judgement = fits[0].judgement();
  finding.estimates = fits[0].Estimates();
  finding.columns = columns;
  return finding;
}

Finding FindingOf(const FigureResult& figure) {
  Finding finding{.name = figure.id,
                  .verdict = VerdictOnAll(figure.exponents),
                  .judgement = {.notes = figure.notes},
                  .parts = Mapped(figure.exponents, OfCell),
                  .cells = figure.exponents};
  finding.text = fmt::format("{}: {}\n", figure.id,
                             figure.not_run_reason.empty() ? figure.title : figure.not_run_reason);
  if (figure.not_run_reason.empty()) finding.drawn = reports::ToJson(Results{.figures = {figure}});
  if (figure.exponents.empty()) return finding;
  finding.text = reports::ExponentsText(figure);
  AddTables(
      [&](reports::Markup markup) { return reports::ExponentTable(figure.exponents, markup); },
      finding);
  return finding;
}

Finding FindingOf(const Results& results) {
  Finding finding{.text = reports::TerminalSummary(results, false),
                  .parts = Mapped(results.claims, OfClaim)};
  AddTables([&](reports::Markup markup) { return reports::ClaimTables(results, markup); }, finding);
  for (const FigureResult& figure : results.figures) finding.parts.push_back(FindingOf(figure));
  return finding;
}

}  // namespace ratecheck::rates
