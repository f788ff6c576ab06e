// What all commands take and give.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "outputs.h"
#include "ratecheck/input/text.h"
#include "ratecheck/running/runner.h"
#include "ratecheck/verify/results.h"

namespace ratecheck::rates {

enum class ExitCode {
  kAsExpected = 0,
  kContradicted = 1,
  kBadInput = 2,
  kInconclusive = 3,
  kFailure = 4,
};

struct Reply {
  std::string output = {};
  ExitCode code = ExitCode::kAsExpected;
  // For standard error, where the output has no room for them.
  std::vector<std::string> notes = {};
};

struct CommonOptions {
  RunnerOptions runner = {};
  bool json = false;
  bool colour = false;
  std::map<std::string, std::string> keys_from_flags = {};  // As precision, from --double.
  ReportFolder out = "ratecheck-report";                    // None if no report is wanted.
  bool out_is_given = false;
  std::string junit = {};
  Exports exports = {};
  std::vector<std::string> arguments = {};  // As typed, after the program's name.
};

Build ThisBuild();
const char* ThisCommit();  // The build generates it.
// Within the default report folder.
std::string FolderOfShard(const ShardResult& shard);

// Throws if the report, the plots or the JUnit file cannot be written, before any of them is.
void PrepareOutputs(const ReportFolder& out, const CommonOptions& common);

// Adds those of the flags' assignments that one of the sources has a key for.
inline std::vector<Assignment> AssignmentsFor(std::vector<std::string> typed,
                                              const CommonOptions& common,
                                              const std::vector<const Source*>& sources) {
  for (const auto& flag : common.keys_from_flags) {
    const auto has_key = [&](const Source* e) { return e->FindKey(flag.first) != nullptr; };
    if (std::ranges::any_of(sources, has_key)) typed.push_back(flag.first + '=' + flag.second);
  }
  return ParseAssignments(typed);
}

}  // namespace ratecheck::rates
