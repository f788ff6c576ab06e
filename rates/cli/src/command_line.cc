#include "command_line.h"

#include <fmt/format.h>

#include <limits>

#include "ratecheck/core/blas.h"
#include "ratecheck/core/simulation.h"
#include "ratecheck/reports/output.h"
#include "ratecheck/running/machine.h"
#include "ratecheck/running/shards.h"

namespace ratecheck::rates {

CommandLine::CommandLine(CommonOptions& common)
    : common_(common), app_("Unit tests for convergence rates.", "ratecheck") {
  app_.set_version_flag("--version", [] { return "ratecheck " + ThisBuild().version; });
  app_.footer(
      "Each command has --help, with examples.\n"
      "Exit codes: 0 all as expected, 1 a verdict is the opposite of the expected one,\n"
      "2 bad input, 3 inconclusive, 4 any other failure.");
  app_.require_subcommand(0, 1);
}

Reply CommandLine::Run(int argc, const char* const* argv) {
  common_.arguments = {argv + 1, argv + argc};
  try {
    app_.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return {fmt::format("{}\n", version.what())};
  } catch (const CLI::Success&) {
    return {app_.help()};
  } catch (const InputError&) {
    WithdrawEarlierVerdicts();
    throw;
  } catch (const CLI::ParseError& error) {
    WithdrawEarlierVerdicts();
    // A misspelt flag is the cause, and a required one that is missing only the effect.
    if (!app_.remaining(true).empty()) RejectExtra(app_.remaining(true).front());
    Reject("", "{}; see --help", error.what());
  }
  if (app_.get_subcommands().empty())
    Reject("", "name a command, such as verify; --help lists them");
  const ReportFolder renewed = WithdrawEarlierVerdicts();
  if (common_.json && common_.exports.table)
    Reject("", "--json and --table both take standard output; remove one");
  Reply reply = commands_.at(app_.get_subcommands().front())();
  if (renewed) reports::SetOutdated(*renewed, false);
  return reply;
}

// It reads the flags as they were typed, since a fault in one may have kept others from their
// effect.
ReportFolder CommandLine::WithdrawEarlierVerdicts() {
  if (app_.get_subcommands().empty()) return std::nullopt;
  const CLI::App& command = *app_.get_subcommands().front();
  const auto typed = [&](const char* name) {
    const CLI::Option* option = command.get_option_no_throw(name);
    return option != nullptr ? option->results() : std::vector<std::string>();
  };
  for (const std::string& path : typed("--junit"))
    reports::Output::Remove(path, reports::FileKind::kJunit);
  for (const std::string& path : typed("--markdown"))
    reports::Output::Remove(path, reports::FileKind::kSummary);

  // calibrate keeps a report's verdicts.
  if (command.get_name() == "calibrate") return std::nullopt;
  ReportFolder folder;
  if (!typed("--out").empty()) {
    folder = typed("--out")[0];
  } else if (command.get_option_no_throw("--no-report") != nullptr &&
             typed("--no-report").empty()) {
    folder = CommonOptions().out;
    for (const std::string& shard : typed("--shard")) *folder /= FolderOfShard(ParseShard(shard));
  }
  if (!folder || folder->empty()) return std::nullopt;
  const auto is_read = [&](const std::string& input) {
    std::error_code absent;
    return equivalent(input, *folder, absent) ||
           equivalent(input, *folder / reports::kResultsName, absent);
  };
  if (std::ranges::any_of(typed("results"), is_read) ||
      std::ranges::any_of(typed("shards"), is_read))
    return std::nullopt;
  reports::SetOutdated(*folder, true);
  return folder;
}

void CommandLine::RejectExtra(const std::string& argument) const {
  if (argument.starts_with("--set") && app_.got_subcommand("measure"))
    Reject("", "measure takes its keys without --set, as in T=100");
  const bool in_command = !app_.get_subcommands().empty();
  std::vector<std::string> known;
  if (in_command) {
    for (const CLI::Option* option : app_.get_subcommands().front()->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* command : app_.get_subcommands({})) known.push_back(command->get_name());
  }
  const std::string name =
      argument.starts_with("--") ? argument.substr(0, argument.find('=')) : argument;
  Reject("", "{}", Unknown(in_command ? "argument" : "command", name, known));
}

void AddSeedAndThreads(Command& command, CommonOptions& common) {
  command.Count("--seed", "Seed of all randomness (default 1)", common.runner.seed, 0,
                std::numeric_limits<std::uint64_t>::max());
  command.Option("--threads", "N", "Runs at a time (default: all cores)",
                 [&](const std::string& text) {
                   common.runner.threads = ParseCount("--threads", text, 1, kMostThreads);
                   common.runner.threads_are_given = true;
                 });
}

void AddJunit(Command& command, CommonOptions& common) {
  command.Option("--junit", "FILE.xml", "Write the verdicts as JUnit XML too", common.junit);
}

void AddPlots(Command& command, CommonOptions& common) {
  const auto add = [&](const std::string& path) {
    CheckPlotFile(path);
    common.exports.plot_files.push_back(path);
  };
  command.Option("--plot", "FILE", "Write the plot as .svg or .pdf, or its data as .csv", add,
                 Use::kRepeatable);
  command.Option("--plots", "DIR", "Write every plot there in all three forms",
                 common.exports.plot_folder);
}

void AddTable(Command& command, CommonOptions& common, const std::string& which) {
  command.Option("--table", "latex|markdown", "Print only " + which, [&](const std::string& word) {
    if (word != "latex" && word != "markdown")
      Reject("", "--table is '{}', but must be latex or markdown", word);
    common.exports.table = word == "latex" ? reports::Markup::kLatex : reports::Markup::kMarkdown;
  });
}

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

void AddOptionalOut(Command& command, CommonOptions& common) {
  command.Option("--out", "DIR", "The report's folder (default ratecheck-report)",
                 [&](const std::string& folder) {
                   common.out = folder;
                   common.out_is_given = true;
                 });
  command.Flag(
      "--no-report", "Write no report", [&] { common.out.reset(); }, "--out");
}

void AddOutputs(Command& command, ReportFolder& out, CommonOptions& common) {
  AddPlots(command, common);
  command.Option("--out", "DIR", "Write a report there", out);
  AddSeedAndThreads(command, common);
}

Build ThisBuild() {
  return {RATECHECK_VERSION,    ThisCommit(),       RATECHECK_COMPILER,
          core::VectorTarget(), core::BlasKernel(), kMethodVersion};
}

}  // namespace ratecheck::rates
