#include <algorithm>

#include "command_line.h"
#include "ratecheck/reports/report.h"

namespace ratecheck::rates {
namespace {

struct CompareOptions {
  std::string baseline = {};
  std::string now = {};
  std::string markdown = {};
  bool allow_missing = false;
};

Reply CompareRuns(const CompareOptions& options, const CommonOptions& common) {
  const Results baseline = LoadResults(options.baseline);
  const Results now = LoadLatestResults(options.now);
  const auto check = [](const Results& results, const std::string& name) {
    if (std::ranges::any_of(results.claims,
                            [](const ClaimResult& c) { return c.verdict.has_value(); }))
      return;
    Reject(name, "no claim in it has a verdict, so there is nothing to compare; {}",
           results.claims.empty() ? "take the results of verify, or of fit with --expect"
                                  : "run verify with a budget that its claims have");
  };
  check(baseline, options.baseline);
  check(now, options.now);
  const Changes changes = CompareResults(baseline, now);
  std::string written;
  if (!options.markdown.empty())
    written = SaveFile("Summary", options.markdown, reports::ToMarkdown(changes));

  const bool incomplete = changes.Count(Change::kIncomparable) > 0 ||
                          changes.Count(Change::kUnchanged) == 0 ||
                          (changes.Count(Change::kMissing) > 0 && !options.allow_missing);
  ExitCode code = incomplete ? ExitCode::kInconclusive : ExitCode::kAsExpected;
  if (changes.Count(Change::kMoved) > 0) code = ExitCode::kContradicted;
  return {common.json ? reports::ToJson(changes) : reports::TerminalSummary(changes) + written,
          code};
}

}  // namespace

void AddCompare(CommandLine& line, CommonOptions& /*common*/) {
  auto [command, options] =
      line.Add("compare", "Fail if a rate, constant or verdict has moved by more than noise",
               {"ratecheck compare baseline.json ratecheck-report/results.json",
                "ratecheck compare baseline.json ratecheck-report --markdown summary.md"},
               CompareRuns);
  command.Argument("baseline", "A results.json, plain or gzipped, or its folder", options.baseline);
  command.Argument("new", "The same, of the run to check", options.now);
  command.Option("--markdown", "FILE", "Write a summary for a pull request too", options.markdown);
  command.Flag("--allow-missing", "Pass if the new run has only some of the claims",
               options.allow_missing);
}

}  // namespace ratecheck::rates
