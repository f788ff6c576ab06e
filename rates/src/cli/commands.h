// The commands, apart from the parsing of their arguments. Each returns what goes to standard
// output, so that nothing is printed there if it throws.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/report_folder.h"
#include "input.h"
#include "ratecheck/verify/results.h"
#include "running/lab.h"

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
  LabOptions lab = {};
  bool json = false;
  bool colour = false;
  std::map<std::string, std::string> keys_from_flags = {};  // As precision, from --double.
  ReportFolder out = "ratecheck-report";                    // None if no report is wanted.
};

struct VerifyOptions {
  std::vector<std::string> claims = {};
  std::vector<std::string> only = {};
  std::vector<std::string> assignments = {};
  std::string budget = "quick";
  std::optional<std::size_t> replicates = {};
};

struct GridOptions {
  std::string experiment = {};
  std::vector<std::string> assignments = {};
  std::size_t replicates = 64;
  std::string method = "simulate";
  std::vector<std::string> shown = {};  // Quantities in the table, if not the usual ones.
};

Reply Verify(const VerifyOptions& options, const CommonOptions& common);
Reply Report(const std::string& results_file, const CommonOptions& common);
Reply List(const std::vector<std::string>& claims, const CommonOptions& common);
Reply MeasureGrid(const GridOptions& options, const CommonOptions& common);
Reply CalibrateMethod(std::size_t curves, const CommonOptions& common);

Build ThisBuild();

// Adds those of the flags' assignments that one of the experiments has a key for.
inline std::vector<Assignment> AssignmentsFor(std::vector<std::string> typed,
                                              const CommonOptions& common,
                                              const std::vector<const Experiment*>& experiments) {
  for (const auto& flag : common.keys_from_flags) {
    const auto has_key = [&](const Experiment* e) { return e->FindKey(flag.first) != nullptr; };
    if (std::ranges::any_of(experiments, has_key)) typed.push_back(flag.first + '=' + flag.second);
  }
  return ParseAssignments(typed);
}

}  // namespace ratecheck::rates
