#include "sources/command_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <deque>
#include <set>
#include <sstream>

#include "digest.h"
#include "experiments/built_in.h"
#include "input.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/verify/results.h"
#include "sources/file_digests.h"
#include "sources/process.h"
#include "sources/program_output.h"
#include "tables/terminal_text.h"

namespace ratecheck::rates {
namespace {

// Nothing is known of a program's cost. This much makes each run a job of its own.
constexpr double kAssumedSeconds = 0.05;

// Replaces each {name} by value(name), and {{name}} by {name}. Other braces are just braces.
template <typename Value>
std::string Substituted(std::string_view text, Value value) {
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string result;
  for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const bool doubled = text.substr(open).starts_with("{{");
    const std::string_view after = text.substr(open + (doubled ? 2 : 1));
    const std::string name(after.begin(), std::ranges::find_if_not(after, in_name));
    const bool closed = after.substr(name.size()).starts_with(doubled ? "}}" : "}");
    result += text.substr(0, open);
    if (!closed || name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0) {
      result += '{';
      text.remove_prefix(open + 1);
    } else {
      result += doubled ? '{' + name + '}' : value(name);
      text = after.substr(name.size() + (doubled ? 2 : 1));
    }
  }
  return result.append(text);
}

// A definition reaches the program through a key of this name, whose default is the definition.
std::string HiddenKey(const std::string& name) { return '{' + name + '}'; }

std::vector<std::string> ArgumentsFor(const CommandSpec& spec, const Setup& setup,
                                      const std::string& seed) {
  std::vector<std::string> arguments;
  arguments.reserve(spec.arguments.size());
  for (const std::string& argument : spec.arguments) {
    arguments.push_back(Substituted(argument, [&](const std::string& name) {
      if (name == "seed") return seed;
      return ToText(setup.parameters.at(setup.parameters.contains(name) ? name : HiddenKey(name)));
    }));
  }
  return arguments;
}

// From 1 to 2^31 - 1, which every language's generator takes. It is the same at every size.
std::string SeedText(std::uint64_t seed, std::uint64_t replicate) {
  constexpr std::uint64_t kSeeds = (1U << 31) - 1;
  return std::to_string((Hash("", seed) % kSeeds + replicate) % kSeeds + 1);
}

std::string LastLines(const std::string& text, std::string_view stream) {
  constexpr std::size_t kLines = 12;
  constexpr std::size_t kLongest = 300;
  std::deque<std::string> lines;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line);) {
    line = reports::OneLine(line.substr(line.size() - std::min(line.size(), kLongest)));
    if (!Trim(line).empty()) lines.push_back(line);
    if (lines.size() > kLines) lines.pop_front();
  }
  if (lines.empty()) return fmt::format("\n  Its standard {} was empty.", stream);
  return fmt::format("\n  The end of its standard {}:\n    {}", stream, fmt::join(lines, "\n    "));
}

Outcome Run(const CommandSpec& spec, const std::vector<std::string>& arguments) {
  Finished finished = RunProgram(arguments, spec.folder, spec.timeout);
  RemoveEscapes(finished.out);
  RemoveEscapes(finished.err);
  const auto failure = [&](const std::string& problem, const std::string& output) {
    const std::string heading = fmt::format("{}: this command {}", spec.where, problem);
    const std::string folder =
        spec.folder == "." ? "" : fmt::format("cd {} && ", ShellQuote(spec.folder.string()));
    return ProgramFailure(fmt::format("{}\n    {}{}{}", reports::OneLine(heading),
                                      reports::OneLine(folder + ShellCommand(arguments)), output,
                                      LastLines(finished.err, "error")));
  };
  if (!finished.failure.empty())
    throw failure(
        finished.failure + (finished.timed_out ? "; raise timeout if it needs longer" : ""), "");
  Outcome outcome;
  for (const std::string& name : spec.quantities) {
    const bool alone = spec.quantities.size() == 1;
    const std::optional<double> value = FindQuantity(finished.out, name, alone);
    if (!value) {
      throw failure(fmt::format("printed no number for {0}; print '{0} = 0.5', with no unit and no "
                                "other word before it, or JSON{1}",
                                name, alone ? ", or end with a line that is just the number" : ""),
                    LastLines(finished.out, "output"));
    }
    outcome.push_back(*value);
  }
  const bool finite =
      std::ranges::all_of(outcome, [](double value) { return std::isfinite(value); });
  return finite ? outcome : Outcome();
}

std::set<std::string> Placeholders(const CommandSpec& spec) {
  std::vector<std::string> known = Names(spec.keys);
  known.insert(known.end(), spec.definitions.begin(), spec.definitions.end());
  if (std::ranges::count(known, "seed") > 0)
    Reject(spec.where,
           "{{seed}} is each run's own; give your parameter another name, and use --seed");
  known.emplace_back("seed");
  std::set<std::string> used;
  for (const std::string& argument : spec.arguments) {
    Substituted(argument, [&](const std::string& name) {
      if (std::ranges::count(known, name) == 0)
        Reject(spec.where, "write {{{{{}}}}} for plain braces, or mend the {}", name,
               Unknown("placeholder", name, known));
      return *used.insert(name).first;
    });
  }
  const auto is_used = [&](const std::string& name) { return used.contains(name); };
  if (!is_used(spec.keys[0].name) && std::ranges::none_of(spec.definitions, is_used))
    Reject(spec.where, "the command never gets the size; add \"{{{}}}\" to it", spec.keys[0].name);
  return used;
}

void CheckRunnable(const CommandSpec& spec, const std::string& program) {
  if (!FindProgram(program, spec.folder).empty()) return;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(spec.folder / program, ignored)) {
    Reject("", "cannot run '{0}'; put its interpreter first, or make it executable and write ./{1}",
           program, program.starts_with("./") ? program.substr(2) : program);
  }
  Reject("", "there is no program '{}' {}", program,
         program.find(' ') != std::string::npos
             ? "here; no shell is used, so give each word as an item of its own"
             : "on the PATH or from the claim file's folder; install or build it");
}

}  // namespace

const Experiment& CommandExperiment(const CommandSpec& spec) {
  const std::set<std::string> used = Placeholders(spec);
  Experiment experiment{kCommandExperiment, "A program of your own", spec.keys, {}, {}, nullptr};
  for (const std::string& name : spec.definitions) {
    if (used.contains(name))
      experiment.keys.push_back(
          {HiddenKey(name), name, {}, Role::kData, "a definition", Standing::kOptional});
  }
  for (const std::string& name : spec.quantities)
    experiment.quantities.push_back({name, "as the program prints it"});
  experiment.command = ShellCommand(spec.arguments);
  const bool exact = !used.contains("seed") && !spec.random;
  // The time limit and the claim's line are no part of what was measured.
  experiment.recipe = fmt::format("{}\n{}\n{}\n{}", experiment.command,
                                  ShellCommand(spec.quantities), ShellCommand(spec.depends), exact);
  experiment.identity =
      fmt::format("{}\n{}\n{}", experiment.recipe, spec.folder.string(), spec.timeout);
  for (const Key& key : experiment.keys)
    experiment.identity += fmt::format("\n{}={}", key.name, key.fallback);

  static std::deque<Engine> engines;
  Engine& engine = engines.emplace_back(
      SeparateRuns([](const Setup&) { return Cost{kAssumedSeconds}; },
                   [spec](const Setup& setup, std::uint64_t seed, std::uint64_t replicate) {
                     return Run(spec, ArgumentsFor(spec, setup, SeedText(seed, replicate)));
                   }));
  engine.exact = exact;
  experiment.engine = &engine;
  experiment.validate = [spec](const Setup& setup) {
    CheckRunnable(spec, ArgumentsFor(spec, setup, "")[0]);
    for (const std::string& path : spec.depends) {
      std::error_code ignored;
      if (!std::filesystem::exists(spec.folder / path, ignored))
        Reject("",
               "depends names '{}', which does not exist; give a file or a whole folder, from the "
               "claim file's",
               path);
    }
  };
  experiment.outside_inputs = [spec](const Setup& setup) {
    return DigestOfInputs(ArgumentsFor(spec, setup, ""), spec.depends, spec.folder);
  };
  return Register(experiment);
}

}  // namespace ratecheck::rates
