#include "cli/commands.h"
#include "ratecheck/reports/ci.h"

namespace ratecheck::rates {

Reply CompareRuns(const CompareOptions& options, const CommonOptions& common) {
  if (options.markdown.ends_with(".json") || options.markdown.ends_with(".gz"))
    Reject("", "--markdown is '{}', which would overwrite results; name a file such as summary.md",
           options.markdown);
  const Results baseline = LoadResults(options.baseline);
  const Changes changes = CompareResults(baseline, LoadResults(options.now));
  if (changes.Count(Change::kAdded) == changes.claims.size())
    Reject(options.baseline, "no claim in it has a verdict, so there is nothing to compare with");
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

}  // namespace ratecheck::rates
