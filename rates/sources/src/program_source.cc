#include "ratecheck/sources/program_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <sstream>

#include "program.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"
#include "ratecheck/sources/process.h"
#include "ratecheck/tables/table.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::rates {
namespace {

// Nothing is known of a program's cost. This much makes each run a job of its own.
constexpr double kAssumedSeconds = 0.05;

// So many seeds go to one process. The number is fixed, so that threads cannot change a result.
constexpr std::size_t kSeedsAtOnce = 64;

std::string LastLines(const std::string& text, std::string_view stream) {
  constexpr std::size_t kLines = 12;
  constexpr std::size_t kLongest = 300;
  std::deque<std::string> lines;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line);) {
    line = WithoutControls(line.substr(line.size() - std::min(line.size(), kLongest)));
    if (!Trim(line).empty()) lines.push_back(line);
    if (lines.size() > kLines) lines.pop_front();
  }
  if (lines.empty()) return fmt::format("\n  Its standard {} was empty.", stream);
  return fmt::format("\n  The end of its standard {}:\n    {}", stream, fmt::join(lines, "\n    "));
}

// Throws BadData.
Outcome OutcomeIn(const std::string& output, const std::vector<std::string>& quantities) {
  Outcome outcome;
  for (const std::string& name : quantities) {
    const bool alone = quantities.size() == 1;
    const std::optional<double> value = FindQuantity(output, name, alone);
    if (!value) {
      throw BadData(
          fmt::format("printed no number for {0}; print '{0} = 0.5', with no unit and no "
                      "other word before it, or JSON{1}",
                      name, alone ? ", or end with a line that is just the number" : ""));
    }
    outcome.push_back(*value);
  }
  const bool finite =
      std::ranges::all_of(outcome, [](double value) { return std::isfinite(value); });
  return finite ? outcome : Outcome();
}

// One process, for setups that differ in nothing that it gets.
Outcomes RunOnce(const ProgramSpec& spec, const CommandShape& shape, std::span<const Setup> setups,
                 const std::vector<std::uint64_t>& seeds) {
  const std::vector<std::string> arguments = ArgumentsFor(spec, setups[0], seeds);
  Finished finished = RunProgram(arguments, spec.folder, spec.timeout);
  RemoveEscapes(finished.out);
  RemoveEscapes(finished.err);
  const auto failure = [&](const std::string& problem, const std::string& output) {
    const std::string heading = fmt::format("{}: this command {}", spec.where, problem);
    const std::string folder =
        spec.folder == "." ? "" : fmt::format("cd {} && ", ShellQuote(spec.folder.string()));
    return RunFailure(fmt::format("{}\n    {}{}{}", WithoutControls(heading),
                                  WithoutControls(folder + ShellCommand(arguments)), output,
                                  LastLines(finished.err, "error")));
  };
  if (!finished.failure.empty())
    throw failure(
        finished.failure + (finished.timed_out ? "; raise timeout if it needs longer" : ""), "");
  WantedRows wanted{spec.quantities, spec.keys[0].name, {}, {}};
  if (shape.takes_seeds) wanted.seeds = seeds;
  for (const Setup& setup : setups) {
    if (shape.gives_curves) wanted.sizes.push_back(setup.Number(wanted.size_name));
  }
  const bool is_table = shape.gives_curves || shape.takes_seeds;
  try {
    if (is_table) return ReadPrintedTable(finished.out, wanted);
    return {{OutcomeIn(finished.out, spec.quantities)}};
  } catch (const InputError& error) {
    std::string problem = error.In(Door::kClaimFile);
    if (finished.out.size() >= kKeptOutput / 2)
      problem += fmt::format(". Only the last {} MiB of it are sure to be read", kKeptOutput >> 20);
    if (is_table) {
      problem = fmt::format(
          "must print a table or a log, since it gets {}. In {}",
          shape.takes_seeds ? "{seeds}" : fmt::format("no {{{}}}", wanted.size_name), problem);
    }
    throw failure(problem, LastLines(finished.out, "output"));
  }
}

Outcomes RunAll(const ProgramSpec& spec, const CommandShape& shape, std::span<const Setup> setups,
                const Replicates& replicates) {
  Outcomes outcomes(setups.size());
  const std::size_t sizes_at_once = shape.gives_curves ? setups.size() : 1;
  for (std::size_t r = 0; r < replicates.count;) {
    std::vector<std::uint64_t> seeds(shape.takes_seeds ? replicates.count : 1);
    for (std::uint64_t& seed : seeds) seed = PortableSeed(replicates.seed, replicates.first + r++);
    for (std::size_t k = 0; k < setups.size();) {
      for (const auto& of_size : RunOnce(spec, shape, setups.subspan(k, sizes_at_once), seeds))
        Append(outcomes[k++], of_size);
    }
    replicates.advance(static_cast<double>(seeds.size()) / static_cast<double>(replicates.count));
  }
  return outcomes;
}

void CheckRunnable(const ProgramSpec& spec, const std::string& program) {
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

class ProgramSource final : public Source {
 public:
  explicit ProgramSource(const ProgramSpec& spec)
      : Source({kCommandExperiment, "A program of your own", spec.keys}), spec_(spec) {
    const CommandShape shape = ShapeOf(spec);
    const std::set<std::string>& used = shape.used;
    if (shape.gives_curves) keys[0].role = Role::kReading;
    // A run may depend on all the sizes that it gets, so they are part of each setup.
    if (shape.takes_sizes)
      keys.push_back({kAllSizesKey, "", Domain::Text(), Role::kData, "the sizes"});
    for (const std::string& defined : spec.definitions) {
      if (used.contains(defined))
        keys.push_back({HiddenKey(defined), defined, {}, Role::kData, "a definition"});
    }
    for (const std::string& printed : spec.quantities)
      quantities.push_back({printed, "as the program prints it"});
    const std::size_t together = shape.takes_seeds ? kSeedsAtOnce : 1;
    engine_ = {[=](auto setups, const Replicates& replicates) {
                 return RunAll(spec, shape, setups, replicates);
               },
               [=](auto) {
                 return Cost{kAssumedSeconds / static_cast<double>(together), 0, together};
               },
               [](const Setup&) { return kAssumedSeconds; },
               !used.contains("seed") && !shape.takes_seeds && !spec.random};
    engine_.may_be_timed = spec.random;
    prints_table_ = shape.gives_curves || shape.takes_seeds;
  }

  std::string Identity() const override {
    std::string identity = fmt::format("{}\n{}\n{}\n{}", WhatIsMeasured(), spec_.folder.string(),
                                       spec_.timeout, spec_.random);
    for (const Key& key : keys) identity += fmt::format("\n{}={}", key.name, key.default_value);
    return identity;
  }

  std::optional<Setting> Origin() const override {
    return Setting{"command", ShellCommand(spec_.arguments)};
  }

  void Validate(Setup& setup) const override {
    CheckRunnable(spec_, ArgumentsFor(spec_, setup)[0]);
    for (const std::string& path : spec_.depends) {
      std::error_code ignored;
      if (!std::filesystem::exists(spec_.folder / path, ignored))
        Reject("",
               "depends names '{}', which does not exist; give a file or a whole folder, from the "
               "claim file's",
               path);
    }
  }

  const Engine* EngineFor(const Setup& /*setup*/) const override { return &engine_; }

  std::string Fingerprint(const Setup& setup) const override {
    return InputsOf(setup).Fingerprint();
  }

  bool is_program() const override { return true; }

  ProgramInputs InputsOf(const Setup& setup) const override {
    ProgramInputs inputs{WhatIsMeasured(), spec_.random,
                         std::filesystem::weakly_canonical(spec_.folder)};
    inputs.FindFiles(ArgumentsFor(spec_, setup), spec_.depends);
    return inputs;
  }

 private:
  // The time limit and the claim's line are no part of it.
  std::string WhatIsMeasured() const {
    return fmt::format("{}\n{}\n{}\n{}{}", ShellCommand(spec_.arguments),
                       ShellCommand(spec_.quantities), ShellCommand(spec_.depends), engine_.exact,
                       prints_table_ ? "\ntable in " + spec_.keys[0].name : "");
  }

  ProgramSpec spec_;
  Engine engine_;
  bool prints_table_ = false;
};

}  // namespace

std::unique_ptr<Source> MakeProgramSource(const ProgramSpec& spec) {
  return std::make_unique<ProgramSource>(spec);
}

}  // namespace ratecheck::rates
