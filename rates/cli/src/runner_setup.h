// Where a command's runs are stored, who helps with them, and what happens when they end early.
#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "commands.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/running/runner.h"

namespace ratecheck::rates {

struct VerifyOptions {
  std::vector<std::string> claims = {};
  bool all = false;
  std::vector<std::string> only = {};
  std::vector<std::string> assignments = {};
  std::string budget = "quick";
  std::optional<std::size_t> replicates = {};
  std::optional<std::string> cache = {};
  bool no_cache = false;
  std::optional<ShardResult> shard = {};
  bool no_mpi = false;
  std::size_t rank_timeout = 120;
};

// Throws InputError if a folder that the user chose cannot be written. The default one only warns.
std::optional<Cache> OpenCache(const std::optional<std::string>& chosen, std::ostream* warnings);

// Null unless mpirun started several of us. Returns on the first rank only; the others work for it
// until it is done.
std::unique_ptr<Cluster> LeadOrServe(const VerifyOptions& options, const CommonOptions& common);

enum class Rank { kAlone, kFirst, kOther };

// From now on Ctrl-C and its kin also end the programs that were started, and say how to go on.
// Call it before any thread starts.
void PrepareForInterruption(const RunnerOptions& options, Rank rank);

// If RATECHECK_PARENT names the process that started this one, both end together. Python sets it.
void EndWithParent();
// That of Python after such a start, and otherwise flags.
Door DoorOfUser();

// A line on where the finished runs are, or nothing.
const std::string& HowToResume();

}  // namespace ratecheck::rates
