// The command line. Numbers arrive as text: CLI11 would read -1 as 2^64 - 1 and 010 as 8, and
// refuse 1e6.
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <new>

#include "claims/claim_spec.h"
#include "cli/commands.h"
#include "input.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/judge.h"
#include "running/threads.h"

namespace ratecheck::rates {
namespace {

constexpr std::uint64_t kMostThreads = 4096;
constexpr std::uint64_t kMostCurves = 10'000'000;

bool IsCapableTerminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

template <typename Count>
void AddCount(CLI::App& command, const std::string& flag, Count& count, std::uint64_t least,
              std::uint64_t most, const std::string& help) {
  const auto store = [=, &count](const std::string& text) {
    count = ParseCount(flag, text, least, most);
  };
  command.add_option(flag, help)->type_name("N")->each(store);
}

class CommandLine {
 public:
  CommandLine() {
    common_.lab = {.threads = DefaultThreads(),
                   .display = {&std::cerr, IsCapableTerminal(STDERR_FILENO)},
                   .warnings = &std::cerr};
    common_.colour = IsCapableTerminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr;
    app_.set_version_flag("--version", [] { return "ratecheck " + ThisBuild().version; });
    app_.footer(
        "Exit codes: 0 all as expected, 1 a verdict is the opposite of the expected one,\n"
        "2 bad input, 3 inconclusive, 4 any other failure.");
    app_.require_subcommand(0, 1);
    AddVerify();
    AddList();
    AddMeasure();
    AddReport();
    AddCalibrate();
  }

  Reply Run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::CallForVersion& version) {
      return {fmt::format("{}\n", version.what())};
    } catch (const CLI::Success&) {
      return {app_.help()};
    } catch (const CLI::ExtrasError&) {
      RejectExtra(app_.remaining(true).front());
    } catch (const CLI::ParseError& error) {
      Reject("", "{}; see --help", error.what());
    }
    if (app_.get_subcommands().empty())
      Reject("", "name a command, such as verify; --help lists them");
    return commands_.at(app_.get_subcommands().front())();
  }

 private:
  [[noreturn]] void RejectExtra(const std::string& argument) const {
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

  CLI::App& AddCommand(const std::string& name, const std::string& summary,
                       const std::string& examples, std::function<Reply()> run) {
    CLI::App* command = app_.add_subcommand(name, summary)->footer("Examples:\n" + examples);
    command->add_flag("--json", common_.json, "Print JSON");
    commands_[command] = std::move(run);
    return *command;
  }

  void AddLabOptions(CLI::App& command) {
    AddCount(command, "--seed", common_.lab.seed, 0, std::numeric_limits<std::uint64_t>::max(),
             "Seed of all randomness (default 1)");
    AddCount(command, "--threads", common_.lab.threads, 1, kMostThreads,
             "Changes the speed only (default: all cores)");
    command.add_flag_callback(
        "--quiet", [this] { common_.lab.display = {}; }, "Show no progress");
  }

  void AddSimulationOptions(CLI::App& command) {
    command.add_flag_callback(
        "--double", [this] { common_.keys_from_flags["precision"] = "double"; },
        "Double precision even where single is safe");
    command.add_option("--mnist", "MNIST's folder (default: $RATECHECK_MNIST)")
        ->type_name("DIR")
        ->each([this](const std::string& folder) { common_.keys_from_flags["mnist"] = folder; });
    AddLabOptions(command);
  }

  void AddOut(CLI::App& command) {
    const auto store = [this](const std::string& folder) { common_.out = folder; };
    command.add_option("--out", "The report's folder (default ratecheck-report)")
        ->type_name("DIR")
        ->each(store);
  }

  void AddOptionalOut(CLI::App& command) {
    AddOut(command);
    command
        .add_flag_callback(
            "--no-report", [this] { common_.out.reset(); }, "Write no files")
        ->excludes("--out");
  }

  void AddVerify() {
    CLI::App& command =
        AddCommand("verify", "Check claims and write a report",
                   "  ratecheck verify\n"
                   "  ratecheck verify 'quadratic/*' --budget standard --out report\n"
                   "  ratecheck verify quadratic/rate-misaligned --set alpha=2.5 --set beta=1.5\n"
                   "  ratecheck verify my-claims.toml",
                   [this] { return Verify(verify_, common_); });
    command.add_option("claims", verify_.claims,
                       "Ids, globs or claim files (default: all built in)");
    command.add_option("--only", verify_.only, "Of those, just this id or glob")
        ->type_name("ID")
        ->allow_extra_args(false);
    command.add_option("--budget", verify_.budget, "quick (default), standard or deep")
        ->type_name("NAME");
    command.add_option("--set", verify_.assignments, "Change a parameter; formulas follow it")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    AddCount(command, "--replicates", verify_.replicates, kFewestReplicates, kMostReplicates,
             "At the first look (default: the budget's)");
    AddOptionalOut(command);
    AddSimulationOptions(command);
  }

  void AddList() {
    AddCommand("list", "Show claims and experiments with their parameters",
               "  ratecheck list\n  ratecheck list 'random-features/*' --json",
               [this] { return List(listed_, common_); })
        .add_option("claims", listed_, "Ids, globs, claim files or experiments (default: all)");
  }

  void AddMeasure() {
    CLI::App& command =
        AddCommand("measure", "Run an experiment without judging it",
                   "  ratecheck measure quadratic alpha=3 beta=2 M=16 T=1000\n"
                   "  ratecheck measure linear T=1e3,1e4,1e5 'M=ceil(T^0.4)' eta=0.02,0.05\n"
                   "  ratecheck measure quadratic T=1e12,1e30 'M=2*T^0.4' --method solve\n"
                   "  ratecheck measure quadratic at=10,100,1000 coordinate=2 --show progress\n"
                   "  ratecheck measure random-features m=10,40,160 --replicates 256",
                   [this] { return MeasureGrid(grid_, common_); });
    command.add_option("experiment", grid_.experiment, "See ratecheck list")->required();
    command.add_option("parameters", grid_.assignments,
                       "KEY=VALUE; a comma list sweeps, several make a grid");
    AddCount(command, "--replicates", grid_.replicates, 1, kMostReplicates,
             fmt::format("Runs at each point (default {})", grid_.replicates));
    command
        .add_option("--method", grid_.method,
                    "simulate (default), or solve for the mean without runs")
        ->type_name("NAME");
    command.add_option("--show", grid_.shown, "The quantities in the table; see ratecheck list")
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false);
    AddSimulationOptions(command);
  }

  void AddReport() {
    CLI::App& command = AddCommand("report", "Render saved results again",
                                   "  ratecheck report ratecheck-report/results.json --out copy",
                                   [this] { return Report(results_file_, common_); });
    command.add_option("results", results_file_, "A results.json, or its folder")->required();
    AddOut(command);
  }

  void AddCalibrate() {
    CLI::App& command = AddCommand(
        "calibrate", "Measure the method's own error rates, and add them to the report",
        "  ratecheck calibrate\n  ratecheck calibrate --curves 10000 --seed 2 --no-report",
        [this] { return CalibrateMethod(curves_, common_); });
    AddCount(command, "--curves", curves_, 1, kMostCurves,
             fmt::format("In each family (default {})", curves_));
    AddOptionalOut(command);
    AddLabOptions(command);
  }

  CLI::App app_{"Unit tests for convergence rates.", "ratecheck"};
  std::map<const CLI::App*, std::function<Reply()>> commands_;
  CommonOptions common_;
  VerifyOptions verify_;
  GridOptions grid_;
  std::vector<std::string> listed_;
  std::string results_file_;
  std::size_t curves_ = 2000;
};

int Fail(ExitCode code, std::string_view message) {
  std::cerr << "ratecheck: " << reports::OneLine(message) << '\n';
  return static_cast<int>(code);
}

int Main(int argc, const char* const* argv) {
  // A limit on file size should end in our message, like a full disk, and not in a signal.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Reply reply = CommandLine().Run(argc, argv);
    if (!(std::cout << reply.output << std::flush))
      return Fail(ExitCode::kFailure, "cannot write to standard output");
    return static_cast<int>(reply.code);
  } catch (const InputError& error) {
    return Fail(ExitCode::kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return Fail(ExitCode::kFailure, "out of memory; use smaller sizes or fewer --threads");
  } catch (const std::exception& error) {
    return Fail(ExitCode::kFailure, error.what());
  }
}

}  // namespace
}  // namespace ratecheck::rates

int main(int argc, char** argv) { return ratecheck::rates::Main(argc, argv); }
