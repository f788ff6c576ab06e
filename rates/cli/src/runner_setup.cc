#include "runner_setup.h"

#include <fmt/format.h>

#include <mutex>
#include <ostream>

#include "ratecheck/claims/catalog.h"
#include "ratecheck/experiments/experiment.h"
#include "ratecheck/input/text.h"
#include "ratecheck/reports/summary.h"
#include "ratecheck/running/jobs.h"
#include "ratecheck/running/machine.h"

namespace ratecheck::rates {
namespace {

// As the XDG Base Directory Specification has it.
std::string DefaultCacheFolder() {
  if (const std::string base = Environment("XDG_CACHE_HOME"); !base.empty())
    return base + "/ratecheck";
  const std::string home = Environment("HOME");
  return home.empty() ? ".cache/ratecheck" : home + "/.cache/ratecheck";
}

}  // namespace

std::optional<Cache> OpenCache(const std::optional<std::string>& chosen, std::ostream* warnings) {
  if (chosen == "") Reject("", "--cache is empty; name a folder");
  const std::string named = chosen.value_or(Environment("RATECHECK_CACHE"));
  const std::string folder = named.empty() ? DefaultCacheFolder() : named;
  try {
    Cache cache(folder);
    cache.CheckWritable();
    return cache;
  } catch (const std::filesystem::filesystem_error& error) {
    const std::string problem =
        fmt::format("cannot keep finished runs in {}: {}; choose a folder with --cache", folder,
                    error.code().message());
    if (!named.empty()) throw InputError(problem);
    if (warnings != nullptr)
      *warnings << "ratecheck: warning: " << reports::OneLine(problem) << '\n';
    return std::nullopt;
  }
}

std::unique_ptr<Cluster> LeadOrServe(const VerifyOptions& options, const CommonOptions& common) {
  const Launch launch = ThisLaunch();
  if (const std::string idle = IdleCoresWarning();
      !idle.empty() && common.runner.warnings != nullptr)
    *common.runner.warnings << "ratecheck: warning: " << idle << '\n';
  // Under mpirun the ranks share one shard's work, and under any other launcher each has its own.
  const bool own_shard = options.shard && Environment("OMPI_COMM_WORLD_SIZE").empty();
  if (options.no_mpi || launch.tasks <= 1 || own_shard) return nullptr;
  if (!launch.speaks_mpi) {
    Reject("",
           "this is one of {} tasks whose launcher Open MPI cannot use, so each would do all the "
           "work; use mpirun or srun --mpi=pmix, or {}",
           launch.tasks, kWithoutRanks);
  }
  std::unique_ptr<Cluster> cluster =
      JoinCluster({common.runner.threads, ShellCommand(common.arguments),
                   static_cast<double>(options.rank_timeout), launch.tasks});
  if (cluster->leads()) return cluster;
  PrepareForInterruption({}, Rank::kOther);
  // Not before the first job, so that only the first rank complains of bad input.
  std::mutex mutex;
  SourceSet sources = AsSources(BuiltInExperiments());
  bool read = false;
  const auto all_sources = [&]() -> const SourceSet& {
    const std::scoped_lock lock(mutex);
    if (!read) SelectClaims(sources, options.claims);
    read = true;
    return sources;
  };
  cluster->Serve([&](const std::string& request) { return AnswerJob(request, all_sources); });
  return nullptr;
}

}  // namespace ratecheck::rates
