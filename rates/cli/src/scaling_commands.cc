#include <fmt/format.h>

#include "json_output.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/threads.h"
#include "table_commands.h"

namespace ratecheck::rates {
namespace {

constexpr int kStudyFormatVersion = 1;

Reply Present(Study study, const Runs& runs, const ReportFolder& out, const CommonOptions& common) {
  for (FigureResult& figure : study.figures) {
    figure.command = "ratecheck " + ShellCommand(common.arguments);
    figure.experiment = kTableExperiment;
    figure.setting = {{"file", runs.file}};
  }
  FigureResult& main = study.figures.front();
  main.source = "Law";
  main.caption = study.law;
  main.estimates = study.estimates;
  main.notes = study.notes;
  const Results results{.seed = common.runner.seed, .build = ThisBuild(), .figures = study.figures};
  PrepareOutputs(out, common);
  std::string written = SaveReport(results, out);
  written += SavePlots(results, reports::PlotOf(main), common.exports);

  const ExitCode code = study.identified ? ExitCode::kAsExpected : ExitCode::kInconclusive;
  Json json = {{"format_version", kStudyFormatVersion},
               {"law", study.law},
               {"runs", runs.points.size()},
               {"identified", study.identified},
               {"estimates", EstimatesJson(study.estimates)},
               {"notes", study.notes}};
  std::vector<std::vector<std::string>> minima = {
      {runs.names[1], "best " + runs.names[0], runs.names[2]}};
  for (const auto& [sizes, loss, unused, weight] : study.minima) {
    json["minima"].push_back({{"compute", sizes[1]}, {"optimum", sizes[0]}, {"loss", loss}});
    minima.push_back({fmt::format("{:g}", sizes[1]), fmt::format("{:.4g}", sizes[0]),
                      fmt::format("{:.4g}", loss)});
  }
  if (common.json) return {Dump(json), code};
  std::string text = fmt::format("{}\n\n{}\n", reports::OneLine(study.law),
                                 reports::AlignColumns(reports::EstimateRows(study.estimates)));
  if (!study.minima.empty()) text += reports::AlignColumns(minima);
  for (const std::string& note : study.notes) text += reports::OneLine(note) + '\n';
  return {text + written, code};
}

}  // namespace

Reply FitScaling(const RunsRequest& request, const ReportFolder& out, const CommonOptions& common) {
  if (request.tokens.empty() == request.compute.empty())
    Reject("", "give either --tokens COLUMN, or --compute COLUMN for D = C / (6 N)");
  const Runs runs = ReadRuns(request);
  const ForEach on_threads = [&](std::size_t count, const auto& task) {
    RunInOrder(count, common.runner.threads, task);
  };
  const LawOptions options{.seed = common.runner.seed, .for_each = on_threads};
  return Present(StudyLossSurface(runs, request.tokens.empty(), options), runs, out, common);
}

Reply FitIsoflop(const RunsRequest& request, const ReportFolder& out, const CommonOptions& common) {
  const Runs runs = ReadRuns(request);
  return Present(StudyIsoflop(runs), runs, out, common);
}

}  // namespace ratecheck::rates
