// Commands and their flags. Numbers arrive as text, since CLI11 would
// read -1 as 2^64 - 1 and 010 as 8, and refuse 1e6.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "commands.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {

enum class Use { kOptional, kRequired, kRepeatable };

class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  void Flag(const std::string& flag, const std::string& help, const std::function<void()>& set,
            const char* excluded = nullptr) {
    CLI::Option* option = app_->add_flag_callback(flag, set, help);
    if (excluded != nullptr) option->excludes(excluded);
  }

  // `flag` may list other spellings after a comma. `value` stands for the value in the help. The
  // target is a function of the text, a list to add it to, or anything that it can be assigned to.
  template <typename Target>
  void Option(const std::string& flag, const std::string& value, const std::string& help,
              Target&& target, Use use = Use::kOptional) {
    CLI::Option* option =
        app_->add_option(flag, help)->type_name(value)->required(use == Use::kRequired);
    if (use == Use::kRepeatable) option->take_all();
    if constexpr (std::invocable<Target, std::string>) {
      option->each(target);
    } else if constexpr (std::same_as<Target, std::vector<std::string>&>) {
      option->take_all()->each([&target](const std::string& text) { target.push_back(text); });
    } else {
      option->each([&target](const std::string& text) { target = text; });
    }
  }

  // Into a string, or a list of them.
  void Argument(const std::string& name, const std::string& help, auto& target,
                Use use = Use::kRequired) {
    app_->add_option(name, target, help)->required(use == Use::kRequired);
  }

  template <typename Number>
  void Count(const std::string& flag, const std::string& help, Number& count, std::uint64_t least,
             std::uint64_t most) {
    Option(flag, "N", help,
           [=, &count](const std::string& text) { count = ParseCount(flag, text, least, most); });
  }

 private:
  CLI::App* app_;
};

class CommandLine {
 public:
  explicit CommandLine(CommonOptions& common);

  // Each command gets --json.
  Command Add(const std::string& name, const std::string& summary,
              const std::vector<std::string>& examples, std::function<Reply()> run);
  // Throws InputError.
  Reply Run(int argc, const char* const* argv);

 private:
  // So that they cannot pass for this command's if it fails. Returns the folder that it marked.
  ReportFolder WithdrawEarlierVerdicts();
  [[noreturn]] void RejectExtra(const std::string& argument) const;

  CommonOptions& common_;
  CLI::App app_;
  std::map<const CLI::App*, std::function<Reply()>> commands_;
};

// verify, list, measure, report, calibrate, new, compare and merge.
void AddClaimCommands(CommandLine& line, CommonOptions& common);
// fit, scaling and isoflop.
void AddTableCommands(CommandLine& line, CommonOptions& common);

void AddSeedAndThreads(Command& command, CommonOptions& common);
void AddJunit(Command& command, CommonOptions& common);
void AddPlots(Command& command, CommonOptions& common);
void AddTable(Command& command, CommonOptions& common, const std::string& which);

}  // namespace ratecheck::rates
