#include "ratecheck/running/machine.h"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>

#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

constexpr double kNoLimit = HUGE_VAL;

std::size_t CountIn(const char* variable, double least = 1) {
  return static_cast<std::size_t>(
      std::clamp(ParseNumber(Environment(variable)).value_or(least), least, 1e9));
}

// Open MPI 5 sets no variable that tells whether it has bound a rank. But it makes each rank the
// head of a process group, whose parent is the launcher, and only Linux lets it bind.
std::size_t CoresOfMpirun() {
#ifdef __linux__
  std::ifstream status(fmt::format("/proc/{}/status", getpgrp()));
  for (std::string word; status >> word && word != "PPid:";) continue;
  cpu_set_t cores;
  if (pid_t launcher = 0;
      status >> launcher && sched_getaffinity(launcher, sizeof cores, &cores) == 0)
    return CPU_COUNT(&cores);
#endif
  return 0;
}

Launch ReadLaunch() {
  // mpirun comes first, since under Slurm it starts its own helpers with srun.
  if (!Environment("OMPI_COMM_WORLD_SIZE").empty()) {
    return {CountIn("OMPI_COMM_WORLD_SIZE"), CountIn("OMPI_COMM_WORLD_RANK", 0),
            CountIn("OMPI_COMM_WORLD_LOCAL_SIZE"), CoresOfMpirun(), true};
  }
  const bool has_pmix = !Environment("PMIX_RANK").empty();
  // A batch script and an interactive shell are one task, whatever their job has.
  if (CountIn("SLURM_STEP_NUM_TASKS") > 1 && Environment("SLURM_PTY_PORT").empty()) {
    const std::size_t tasks = CountIn("SLURM_STEP_NUM_TASKS");
    const std::size_t nodes = CountIn("SLURM_STEP_NUM_NODES");
    const bool bound = Environment("SLURM_CPU_BIND_TYPE").starts_with("mask");
    return {tasks, CountIn("SLURM_PROCID", 0), (tasks + nodes - 1) / nodes,
            bound ? static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN)) : 0, has_pmix};
  }
  return {CountIn("PMI_SIZE"), CountIn("PMI_RANK", 0), CountIn("MPI_LOCALNRANKS"), 0, has_pmix};
}

// Of all tasks on this machine together.
std::size_t SharedCores(const Launch& launch, std::size_t allowed, double quota) {
  return static_cast<std::size_t>(
      std::min(static_cast<double>(std::max(launch.cores, allowed)), std::ceil(quota)));
}

// The `place`-th number in a file, counted from 1, or NaN. "max" and -1 mean no limit.
double LimitIn(const std::filesystem::path& path, int place = 1) {
  std::ifstream file(path);
  double number = 0;
  while (place-- > 0) file >> number;
  return file && number > 0 ? number : std::numeric_limits<double>::quiet_NaN();
}

// `limit_of` gets the folder of each group, and whether it is of version 2.
template <typename LimitOf>
double LeastLimit(const std::filesystem::path& root, const std::string& controller,
                  LimitOf limit_of) {
  double least = kNoLimit;
  std::ifstream groups(root / "proc/self/cgroup");
  // As "0::/job_7/step_0" in version 2, and "4:cpu,cpuacct:/job_7" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    const std::string controllers = ',' + line.substr(first, second - first) + ',';
    const bool unified = first == second;
    if (!unified && controllers.find(',' + controller + ',') == kNone) continue;
    std::filesystem::path folder = root / "sys/fs/cgroup" / (unified ? "" : controller);
    for (const std::filesystem::path& part : std::filesystem::path(line.substr(second + 1))) {
      folder /= part.relative_path();
      least = std::fmin(least, limit_of(folder, unified));
    }
  }
  return least;
}

}  // namespace

const Launch& ThisLaunch() {
  static const Launch launch = ReadLaunch();
  return launch;
}

std::size_t ThreadsFor(const Launch& launch, std::size_t allowed, double quota) {
  // Ranks that are bound to sockets may still share one.
  return std::clamp<std::size_t>(SharedCores(launch, allowed, quota) / launch.tasks_here, 1,
                                 allowed);
}

std::string BindingWarning(const Launch& launch, std::size_t allowed, double quota) {
  const std::size_t shared = SharedCores(launch, allowed, quota);
  if (launch.rank > 0 || allowed * launch.tasks_here >= shared) return "";
  return fmt::format(
      "the launcher bound each rank to {} of this machine's {} cores, which leaves some idle; to "
      "use all that you have, pass mpirun --bind-to none, or srun --cpus-per-task",
      allowed, shared);
}

double GroupMemoryLimit(const std::filesystem::path& root) {
  return LeastLimit(root, "memory", [](const std::filesystem::path& group, bool unified) {
    return LimitIn(group / (unified ? "memory.max" : "memory.limit_in_bytes"));
  });
}

// oneTBB counts only the cores that a process may run on, and a container's quota leaves those.
double GroupCpuQuota(const std::filesystem::path& root) {
  return LeastLimit(root, "cpu", [](const std::filesystem::path& group, bool unified) {
    return unified ? LimitIn(group / "cpu.max") / LimitIn(group / "cpu.max", 2)
                   : LimitIn(group / "cpu.cfs_quota_us") / LimitIn(group / "cpu.cfs_period_us");
  });
}

}  // namespace ratecheck::rates
