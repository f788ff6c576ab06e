// The commands, apart from the parsing of their arguments. Each returns what goes to standard
// output, so that nothing is printed there if it throws.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exports.h"
#include "ratecheck/input/text.h"
#include "ratecheck/running/runner.h"
#include "ratecheck/verify/results.h"
#include "report_folder.h"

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

struct VerifyOptions {
  std::vector<std::string> claims = {};
  bool all = false;
  std::vector<std::string> only = {};
  std::vector<std::string> assignments = {};
  std::string budget = "quick";
  std::optional<std::size_t> replicates = {};
  std::optional<std::string> cache = {};
  bool use_cache = true;
  std::optional<ShardResult> shard = {};
  bool use_mpi = true;
  std::size_t rank_timeout = 120;
};

struct CompareOptions {
  std::string baseline = {};
  std::string now = {};
  std::string markdown = {};
  bool allow_missing = false;
};

struct NewOptions {
  std::string file = "claims.toml";
  std::string source = "experiment";
};

struct GridOptions {
  std::string experiment = {};
  std::vector<std::string> assignments = {};
  std::size_t replicates = 64;
  std::string method = "simulate";
  std::vector<std::string> shown = {};  // Quantities in the table, if not the usual ones.
  std::optional<std::string> cache = {};
};

Reply Verify(const VerifyOptions& options, const CommonOptions& common);
Reply Report(const std::string& results_file, const CommonOptions& common);
Reply Merge(const std::vector<std::string>& shard_files, const CommonOptions& common);
Reply CompareRuns(const CompareOptions& options, const CommonOptions& common);
Reply NewClaimFile(const NewOptions& options, const CommonOptions& common);
Reply List(const std::vector<std::string>& claims, const CommonOptions& common);
Reply MeasureGrid(const GridOptions& options, const CommonOptions& common);
Reply CalibrateMethod(std::size_t curves, const CommonOptions& common);

Build ThisBuild();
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
