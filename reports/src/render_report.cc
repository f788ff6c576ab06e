#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "calibration_tables.h"
#include "claim_figures.h"
#include "claim_section.h"
#include "layout.h"
#include "markup.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/results_json.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/judge.h"

namespace ratecheck::reports {
namespace {

std::vector<std::string> Anchors(const Results& results) {
  std::vector<std::string> anchors;
  std::set<std::string> taken;
  for (const ClaimResult& claim : results.claims) {
    std::string anchor = Slug(claim.id);
    if (!taken.insert(anchor).second) anchor += fmt::format("--{}", anchors.size());
    anchors.push_back(anchor);
  }
  return anchors;
}

const ClaimResult* Parent(const Results& results, const ClaimResult& control) {
  const auto parent = std::ranges::find(results.claims, control.control_of, &ClaimResult::id);
  return parent == results.claims.end() ? nullptr : &*parent;
}

// A control listed under its claim needs only the part of its id that is its own.
std::string ShortName(const Results& results, const ClaimResult& claim) {
  const std::string prefix = claim.control_of + '/';
  if (Parent(results, claim) == nullptr || !claim.id.starts_with(prefix)) return claim.id;
  return "↳ " + claim.id.substr(prefix.size());
}

std::string VerdictTable(const Results& results, const std::vector<std::string>& anchors) {
  std::vector<Row> rows = {{"Claim", "Verdict", "Expected", "Predicted", "Measured"}};
  for (std::size_t i = 0; i < results.claims.size(); ++i) {
    const ClaimResult& claim = results.claims[i];
    std::string verdict = VerdictCell(claim);
    verdict.replace(verdict.find(' '), 1, "&nbsp;");
    rows.push_back({fmt::format("[{}](#{})", MarkdownText(ShortName(results, claim)), anchors[i]),
                    verdict, std::string(ToString(claim.expected)), MarkdownText(Predicted(claim)),
                    MarkdownText(Measured(claim))});
  }
  return MarkdownTable(rows);
}

std::string HowToRead(const Results& results) {
  std::size_t checks = 0;
  for (const ClaimResult& claim : results.claims) checks += claim.checks.size();
  return fmt::format(
      "A claim **holds** if its whole interval lies within the tolerance, is **refuted** if the "
      "whole interval lies outside, and is otherwise **inconclusive**. A control is a wrong claim "
      "on purpose: its refutation shows that the check can fail. A verdict speaks for the measured "
      "range only.\n\n"
      "Each check is made at {:g}% confidence, so among the {} here chance alone would give at "
      "most {:.2g} wrong verdicts on average, and that many only if every true value lay on the "
      "edge of its tolerance.\n\n",
      100 * (1 - kErrorRate), checks, kErrorRate * static_cast<double>(checks));
}

std::string Provenance(const Results& results) {
  const Build& build = results.build;
  const std::string budget = results.budget.empty() ? "" : ", budget " + results.budget;
  const std::string commit = build.commit.empty() ? "" : fmt::format(" ({})", build.commit);
  return fmt::format("Seed {}{}. The numbers are in [{}]({}).\n\n", results.seed,
                     MarkdownText(fmt::format("{}; ratecheck {}{}, {}, {} vectors, {} BLAS kernel",
                                              budget, build.version, commit, build.compiler,
                                              build.vector_target, build.blas_kernel)),
                     kResultsName, kResultsName);
}

}  // namespace

std::vector<File> RenderReport(const Results& results) {
  const std::vector<std::string> anchors = Anchors(results);
  std::string index = fmt::format("{}\n# ratecheck report\n\n", kIndexMarker);
  if (!results.claims.empty()) {
    index += fmt::format("**{}**\n\n{}\n{}", Tally(results), VerdictTable(results, anchors),
                         HowToRead(results));
  }
  index += Provenance(results);

  std::vector<File> files;
  for (std::size_t i = 0; i < results.claims.size(); ++i) {
    const ClaimResult& claim = results.claims[i];
    if (i == 0 || claim.paper != results.claims[i - 1].paper) {
      index += fmt::format("## {}\n\n", claim.paper.empty() ? "Claims" : MarkdownText(claim.paper));
    }
    std::vector<std::string> plots;
    for (const Figure& figure : ClaimFigures(claim)) {
      const std::string svg = ToSvg(figure);
      plots.push_back(PlotPath(claim.id, svg));
      files.push_back({plots.back(), svg});
    }
    index += fmt::format(
        "{} <a name=\"{}\"></a>{}\n\n{}", claim.control_of.empty() ? "###" : "####", anchors[i],
        MarkdownText(claim.id), ClaimSection(claim, Parent(results, claim), plots));
  }
  if (results.calibration) index += CalibrationSection(*results.calibration);
  index.pop_back();  // The blank line after the last paragraph.
  files.push_back({std::string(kResultsName), ToJson(results)});
  files.push_back({std::string(kIndexName), index});
  return files;
}

}  // namespace ratecheck::reports
