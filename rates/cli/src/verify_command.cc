// verify, and merge and report, which repeat its last step.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <ranges>

#include "command_line.h"
#include "outputs.h"
#include "ratecheck/claims/plan.h"
#include "ratecheck/experiments/experiment.h"
#include "ratecheck/input/digest.h"
#include "ratecheck/reports/report.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/check_claims.h"
#include "ratecheck/running/shards.h"
#include "runner_setup.h"

namespace ratecheck::rates {
namespace {

constexpr std::uint64_t kMostPatience = 86'400;

void AddResultOutputs(Command& command, CommonOptions& common) {
  AddOptionalOut(command, common);
  AddJunit(command, common);
  AddPlots(command, common);
  AddTable(command, common, "the table of claims and their convergence tables");
}

ExitCode ExitCodeOf(const std::vector<std::string>& asked_for, const Results& results) {
  const auto is_asked_for = [&](const std::string& id) { return Contains(asked_for, id); };
  if (std::ranges::any_of(results.claims, &ClaimResult::contradicted))
    return ExitCode::kContradicted;
  const bool open = std::ranges::any_of(results.claims, [&](const ClaimResult& claim) {
    return (claim.verdict || is_asked_for(claim.id)) && !claim.as_expected();
  });
  const bool undrawn = std::ranges::any_of(results.figures, [&](const FigureResult& figure) {
    return is_asked_for(figure.id) && !figure.not_run_reason.empty();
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

Plans PlansOf(const Selection& selection, const VerifyOptions& options,
              const CommonOptions& common) {
  std::vector<const Source*> sources =
      Mapped(selection.claims, [&](const Selected& claim) { return claim.spec.source; });
  return MakePlans(selection.claims,
                   {options.budget, AssignmentsFor(options.assignments, common, sources),
                    options.replicates, common.runner.seed});
}

// Nothing unless a program is among the sources.
std::string CommandWithPrograms(const Selection& selection, const Results& begun) {
  const auto is_program = [](const Selected& claim) { return claim.spec.source->is_program(); };
  if (std::ranges::none_of(selection.claims, is_program)) return "";
  std::string command =
      fmt::format("{} {} {}", begun.seed, begun.budget, begun.shard ? begun.shard->index : 0);
  for (const Selected& claim : selection.claims | std::views::filter(is_program)) {
    command += fmt::format("\n{} {}", std::filesystem::weakly_canonical(claim.spec.file).string(),
                           claim.spec.record.id);
  }
  return Digest(command);
}

// Figures count only where no claim was selected. `record` finds an item's result.
template <typename Whole, typename Record>
bool NothingRuns(const Whole& whole, Record record) {
  const auto left_out = [&](const auto& item) { return !record(item).not_run_reason.empty(); };
  return whole.claims.empty() ? std::ranges::all_of(whole.figures, left_out)
                              : std::ranges::all_of(whole.claims, left_out);
}

// Throws unless --plot can tell what to draw: the only figure, or without any the only claim.
template <typename Whole, typename Record>
void CheckOnePlot(const Whole& whole, Record record, const Exports& exports) {
  const auto is_main = [&](const auto& item) { return record(item).control_of.empty(); };
  const auto count = whole.figures.empty() ? std::ranges::count_if(whole.claims, is_main)
                                           : std::ssize(whole.figures);
  if (exports.plot_files.empty() || count == 1) return;
  Reject(
      "",
      "--plot takes one plot, and there are {}; choose with verify --only ID, or use --plots DIR",
      count);
}

std::string SaveAll(const Results& results, const ReportFolder& out, const CommonOptions& common) {
  std::string lines = SaveReport(results, out);
  std::optional<reports::Plot> plot;
  const auto* claim = FindIn(results.claims, "", &ClaimResult::control_of);
  if (!results.figures.empty()) {
    if (results.figures[0].not_run_reason.empty()) plot = reports::PlotOf(results.figures[0]);
  } else if (claim != nullptr && !claim->checks.empty()) {
    plot = reports::PlotsOf(*claim).at(0);
  }
  lines += SavePlots(results, plot, common.exports);
  // Last, so that no failure leaves one behind.
  return lines + SaveJunit(results, common.junit);
}

std::string OutputFor(const Results& results, const std::string& text,
                      const CommonOptions& common) {
  if (common.exports.table) return reports::ClaimTables(results, *common.exports.table);
  return common.json ? reports::ToJson(results) : text;
}

Reply Conclude(const Results& results, const std::vector<std::string>& asked_for, bool nothing_ran,
               const ReportFolder& out, const CommonOptions& common) {
  std::string closing =
      nothing_ran ? "Nothing that was selected could run, so nothing was checked.\n" : "";
  closing += SaveAll(results, out, common);
  return {OutputFor(results, reports::TerminalSummary(results, common.colour) + closing, common),
          nothing_ran ? ExitCode::kInconclusive : ExitCodeOf(asked_for, results)};
}

Reply Verify(const VerifyOptions& options, const CommonOptions& common) {
  const std::unique_ptr<Cluster> cluster = LeadOrServe(options, common);
  SourceSet sources = AsSources(BuiltInExperiments());
  std::vector<std::string> wanted = options.claims;
  if (options.all) wanted.emplace_back("*");
  const Selection selection =
      SelectClaims(sources, wanted.empty() ? kFirstPapers : wanted, options.only);
  Plans plans = PlansOf(selection, options, common);
  Results results{common.runner.seed, options.budget, ThisBuild()};
  for (const PaperSpec& paper : selection.papers) results.papers.push_back(paper.record);
  std::vector<std::string> asked_for;
  for (const Selected& claim : selection.claims) {
    if (claim.by_exact_id) asked_for.push_back(claim.spec.record.id);
  }
  // Of the whole run, since other shards may have all that can run.
  const auto result_of = [](const auto& plan) -> auto& { return plan.result; };
  const bool nothing_runs = NothingRuns(plans, result_of);
  CheckOnePlot(plans, result_of, common.exports);
  ReportFolder out = common.out;
  if (options.shard) {
    ShardResult& shard = results.shard.emplace(*options.shard);
    shard.digest = DigestOfRun(plans, selection.digest + EngineVersion());
    for (const Selected& claim : selection.claims) shard.ids.push_back(claim.spec.record.id);
    shard.asked_for = asked_for;
    shard.papers = std::exchange(results.papers, {});
    plans = ShardOf(plans, shard);
    if (out && !common.out_is_given) *out /= FolderOfShard(shard);
  }
  RunnerOptions runner_options = common.runner;
  if (!options.no_cache) runner_options.cache = OpenCache(options.cache, common.runner.warnings);
  runner_options.cluster = cluster.get();
  runner_options.command = CommandWithPrograms(selection, results);
  PrepareOutputs(out, common);
  PrepareForInterruption(runner_options, cluster ? Rank::kFirst : Rank::kAlone);

  Runner runner(runner_options);
  results.claims = CheckClaims(plans.claims, runner);
  results.figures = MeasureFigures(plans.figures, runner);
  results.calibration = EarlierCalibration(out);
  if (std::ostream* log = common.runner.display.out; log != nullptr && runner.stored_runs() > 0) {
    *log << fmt::format(
        "{} runs came from the cache, and {} were new. --no-cache redoes them all.\n",
        runner.stored_runs(), runner.new_runs());
  }
  const bool dealt_some = !results.claims.empty() || !results.figures.empty();
  return Conclude(results, asked_for, nothing_runs && dealt_some, out, common);
}

Reply Merge(const std::vector<std::string>& shard_files, const CommonOptions& common) {
  const auto shards = Mapped(shard_files, [](const std::string& file) {
    return NamedResults{file, LoadLatestResults(file)};
  });
  Results results = MergeShards(shards);
  CheckOnePlot(results, std::identity(), common.exports);
  PrepareOutputs(common.out, common);
  results.calibration = EarlierCalibration(common.out);
  return Conclude(results, shards[0].results.shard->asked_for,
                  NothingRuns(results, std::identity()), common.out, common);
}

Reply Report(const std::string& results_file, const CommonOptions& common) {
  const Results results = LoadResults(results_file);
  CheckOnePlot(results, std::identity(), common.exports);
  PrepareOutputs(common.out, common);
  return {OutputFor(results, SaveAll(results, common.out, common), common)};
}

}  // namespace

void AddVerify(CommandLine& line, CommonOptions& common) {
  auto [command, options] = line.Add(
      "verify", "Check claims and write a report. A claim file may run programs",
      {"ratecheck verify", "ratecheck verify --all",
       "ratecheck verify 'quadratic/*' --budget standard --out report",
       "ratecheck verify quadratic/rate-misaligned --set alpha=2.5 --set beta=1.5",
       "ratecheck verify my-claims.toml --junit rates.xml",
       "mpirun -n 16 ratecheck verify --budget deep", "ratecheck verify --budget deep --shard 2/8"},
      Verify);
  command.Argument("claims",
                   "Ids, globs or claim files (default: the two main papers, and sgd-averaging)",
                   options.claims, Use::kOptional);
  command.Flag("--all", "Every built-in claim, with the shelf of known results", options.all);
  command.Option("--only", "ID", "Of those, just this id or glob", options.only);
  command.Option("--budget", "NAME", "quick (default), standard or deep", options.budget);
  command.Option("--set", "KEY=VALUE", "Change a parameter; formulas follow it",
                 options.assignments);
  command.Count("--replicates", "At the first look (default: the budget's)", options.replicates,
                kFewestReplicates, kMostReplicates);
  AddResultOutputs(command, common);
  AddSimulationOptions(command, common);
  command.Option("--cache", "DIR",
                 "For finished runs (default: $RATECHECK_CACHE, or ~/.cache/ratecheck)",
                 options.cache);
  command.Flag("--no-cache", "Neither use nor store finished runs", options.no_cache, "--cache");
  command.Flag("--reuse", "Use the stored runs of your programs, which you know to be unchanged",
               common.runner.reuse, "--no-cache");
  command.Option("--shard", "I/N", "Run part I, from 1 to N, for ratecheck merge",
                 [&shard = options.shard](const std::string& text) { shard = ParseShard(text); });
  command.Flag("--no-mpi", "Under mpirun or srun, let each rank run on its own", options.no_mpi);
  command.Count("--rank-timeout", "Seconds of silence after which a rank is lost (default 120)",
                options.rank_timeout, 1, kMostPatience);
}

void AddMerge(CommandLine& line, CommonOptions& common) {
  auto [command, shards] = line.Add("merge", "Put the shards of a run together",
                                    {"ratecheck merge ratecheck-report/shard-*",
                                     "ratecheck merge a/results.json b/results.json --out whole"},
                                    Merge);
  command.Argument("shards", "The results.json of each, or its folder", shards);
  AddResultOutputs(command, common);
}

void AddReport(CommandLine& line, CommonOptions& common) {
  auto [command, file] =
      line.Add("report", "Render saved results again",
               {"ratecheck report ratecheck-report/results.json --out copy",
                "ratecheck report ratecheck-report --no-report --junit rates.xml",
                "ratecheck report ratecheck-report --no-report --plots figures --table latex"},
               Report);
  command.Argument("results", "A results.json, or its folder", file);
  AddResultOutputs(command, common);
}

}  // namespace ratecheck::rates
