#include <fmt/format.h>

#include <memory>
#include <sstream>

#include "command_line.h"
#include "ratecheck/claims/claim_spec.h"
#include "ratecheck/running/shards.h"
#include "ratecheck/verify/judge.h"

namespace ratecheck::rates {
namespace {

constexpr std::uint64_t kMostCurves = 10'000'000;
constexpr std::uint64_t kMostPatience = 86'400;

void AddRunnerOptions(Command& command, CommonOptions& common) {
  AddSeedAndThreads(command, common);
  command.Flag("--quiet", "Show no progress", [&] { common.runner.display = {}; });
}

void AddSimulationOptions(Command& command, CommonOptions& common) {
  command.Flag("--double", "Double precision even where single is safe",
               [&] { common.keys_from_flags["precision"] = "double"; });
  command.Option("--mnist", "DIR", "MNIST's folder (default: $RATECHECK_MNIST)",
                 [&](const std::string& folder) { common.keys_from_flags["mnist"] = folder; });
  AddRunnerOptions(command, common);
}

void AddOut(Command& command, CommonOptions& common) {
  command.Option("--out", "DIR", "The report's folder (default ratecheck-report)",
                 [&](const std::string& folder) {
                   common.out = folder;
                   common.out_is_given = true;
                 });
}

void AddOptionalOut(Command& command, CommonOptions& common) {
  AddOut(command, common);
  command.Flag(
      "--no-report", "Write no report", [&] { common.out.reset(); }, "--out");
}

void AddResultOutputs(Command& command, CommonOptions& common) {
  AddOptionalOut(command, common);
  AddJunit(command, common);
  AddPlots(command, common);
  AddTable(command, common, "the table of claims and their convergence tables");
}

void AddVerify(CommandLine& line, CommonOptions& common) {
  const auto options = std::make_shared<VerifyOptions>();
  Command command = line.Add(
      "verify", "Check claims and write a report. A claim file may run programs",
      {"ratecheck verify", "ratecheck verify --all",
       "ratecheck verify 'quadratic/*' --budget standard --out report",
       "ratecheck verify quadratic/rate-misaligned --set alpha=2.5 --set beta=1.5",
       "ratecheck verify my-claims.toml --junit rates.xml",
       "mpirun -n 16 ratecheck verify --budget deep", "ratecheck verify --budget deep --shard 2/8"},
      [options, &common] { return Verify(*options, common); });
  command.Argument("claims", "Ids, globs or claim files (default: the three main papers)",
                   options->claims, Use::kOptional);
  command.Flag("--all", "Every built-in claim, with the shelf of known results",
               [options] { options->all = true; });
  command.Option("--only", "ID", "Of those, just this id or glob", options->only);
  command.Option("--budget", "NAME", "quick (default), standard or deep", options->budget);
  command.Option("--set", "KEY=VALUE", "Change a parameter; formulas follow it",
                 options->assignments);
  command.Count("--replicates", "At the first look (default: the budget's)", options->replicates,
                kFewestReplicates, kMostReplicates);
  AddResultOutputs(command, common);
  AddSimulationOptions(command, common);
  command.Option("--cache", "DIR",
                 "For finished runs (default: $RATECHECK_CACHE, or ~/.cache/ratecheck)",
                 options->cache);
  command.Flag(
      "--no-cache", "Neither use nor store finished runs",
      [options] { options->use_cache = false; }, "--cache");
  command.Flag(
      "--reuse", "Use the stored runs of your programs, which you know to be unchanged",
      [&common] { common.runner.reuse = true; }, "--no-cache");
  command.Option("--shard", "I/N", "Run part I, from 1 to N, for ratecheck merge",
                 [options](const std::string& text) { options->shard = ParseShard(text); });
  command.Flag("--no-mpi", "Under mpirun or srun, let each rank run on its own",
               [options] { options->use_mpi = false; });
  command.Count("--rank-timeout", "Seconds of silence after which a rank is lost (default 120)",
                options->rank_timeout, 1, kMostPatience);
}

void AddNew(CommandLine& line, CommonOptions& common) {
  const auto options = std::make_shared<NewOptions>();
  Command command =
      line.Add("new", "Write a commented claim file that runs as it is",
               {"ratecheck new", "ratecheck new solver.toml --from command",
                "ratecheck new errors.toml --from table", "ratecheck new --from dana/rate"},
               [options, &common] { return NewClaimFile(*options, common); });
  command.Argument("file", "The file to create (default claims.toml)", options->file,
                   Use::kOptional);
  command.Option("--from", "SOURCE",
                 "experiment (default), command, table, or the id of a built-in claim",
                 options->source);
}

void AddList(CommandLine& line, CommonOptions& common) {
  const auto claims = std::make_shared<std::vector<std::string>>();
  line.Add("list", "Show claims and experiments with their parameters",
           {"ratecheck list", "ratecheck list 'random-features/*' --json"},
           [claims, &common] { return List(*claims, common); })
      .Argument("claims", "Ids, globs, claim files or experiments (default: all)", *claims,
                Use::kOptional);
}

void AddMeasure(CommandLine& line, CommonOptions& common) {
  const auto options = std::make_shared<GridOptions>();
  Command command =
      line.Add("measure", "Run an experiment without judging it",
               {"ratecheck measure quadratic alpha=3 beta=2 M=16 T=1000",
                "ratecheck measure linear T=1e3,1e4,1e5 'M=ceil(T^0.4)' eta=0.02,0.05",
                "ratecheck measure quadratic T=1e12,1e30 'M=2*T^0.4' --method solve",
                "ratecheck measure quadratic at=10,100,1000 coordinate=2 --show progress",
                "ratecheck measure random-features m=10,40,160 --replicates 256"},
               [options, &common] { return MeasureGrid(*options, common); });
  command.Argument("experiment", "See ratecheck list", options->experiment);
  command.Argument("parameters", "KEY=VALUE; a comma list sweeps, several make a grid",
                   options->assignments, Use::kOptional);
  command.Count("--replicates", fmt::format("Runs at each point (default {})", options->replicates),
                options->replicates, 1, kMostReplicates);
  command.Option("--method", "NAME", "simulate (default), or solve for the mean without runs",
                 options->method);
  const auto show = [options](const std::string& list) {
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) {
      if (!name.empty()) options->shown.push_back(name);
    }
  };
  command.Option("--show", "A,B", "The quantities in the table; see ratecheck list", show,
                 Use::kRepeatable);
  AddSimulationOptions(command, common);
  command.Option("--cache", "DIR", "Use and store finished runs there (default: none)",
                 options->cache);
}

void AddCompare(CommandLine& line, CommonOptions& common) {
  const auto options = std::make_shared<CompareOptions>();
  Command command =
      line.Add("compare", "Fail if a rate, constant or verdict has moved by more than noise",
               {"ratecheck compare baseline.json ratecheck-report/results.json",
                "ratecheck compare baseline.json ratecheck-report --markdown summary.md"},
               [options, &common] { return CompareRuns(*options, common); });
  command.Argument("baseline", "A results.json, plain or gzipped, or its folder",
                   options->baseline);
  command.Argument("new", "The same, of the run to check", options->now);
  command.Option("--markdown", "FILE", "Write a summary for a pull request too", options->markdown);
  command.Flag("--allow-missing", "Pass if the new run has only some of the claims",
               [options] { options->allow_missing = true; });
}

void AddMerge(CommandLine& line, CommonOptions& common) {
  const auto shards = std::make_shared<std::vector<std::string>>();
  Command command = line.Add("merge", "Put the shards of a run together",
                             {"ratecheck merge ratecheck-report/shard-*",
                              "ratecheck merge a/results.json b/results.json --out whole"},
                             [shards, &common] { return Merge(*shards, common); });
  command.Argument("shards", "The results.json of each, or its folder", *shards);
  AddResultOutputs(command, common);
}

void AddReport(CommandLine& line, CommonOptions& common) {
  const auto file = std::make_shared<std::string>();
  Command command =
      line.Add("report", "Render saved results again",
               {"ratecheck report ratecheck-report/results.json --out copy",
                "ratecheck report ratecheck-report --no-report --junit rates.xml",
                "ratecheck report ratecheck-report --no-report --plots figures --table latex"},
               [file, &common] { return Report(*file, common); });
  command.Argument("results", "A results.json, or its folder", *file);
  AddResultOutputs(command, common);
}

void AddCalibrate(CommandLine& line, CommonOptions& common) {
  const auto curves = std::make_shared<std::size_t>(2000);
  Command command =
      line.Add("calibrate", "Measure the method's own error rates, and add them to the report",
               {"ratecheck calibrate", "ratecheck calibrate --curves 10000 --seed 2 --no-report"},
               [curves, &common] { return CalibrateMethod(*curves, common); });
  command.Count("--curves", fmt::format("In each family (default {})", *curves), *curves, 1,
                kMostCurves);
  AddOptionalOut(command, common);
  AddRunnerOptions(command, common);
}

}  // namespace

void AddClaimCommands(CommandLine& line, CommonOptions& common) {
  for (const auto add :
       {AddVerify, AddNew, AddList, AddMeasure, AddCompare, AddMerge, AddReport, AddCalibrate})
    add(line, common);
}

}  // namespace ratecheck::rates
