// How this process was launched, what share of its machine it may use, and its threads. oneTBB
// stays behind this header.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace ratecheck::rates {

struct Launch {
  std::size_t tasks = 1;  // Processes that were started together with this command.
  std::size_t rank = 0;
  std::size_t tasks_here = 1;  // Of those, on this machine, as far as the launcher says.
  // Those that the launcher could share out, if it may have bound each task to some; else 0.
  std::size_t cores = 0;
  bool speaks_mpi = false;  // Open MPI can join them.
};
// From the variables of Open MPI's mpirun, Slurm's srun or MPICH's mpiexec.
const Launch& ThisLaunch();

// A task's share of the `allowed` cores, and of a `quota` for all tasks here.
std::size_t ThreadsFor(const Launch& launch, std::size_t allowed, double quota);
// Empty unless the launcher's binding leaves cores idle.
std::string BindingWarning(const Launch& launch, std::size_t allowed, double quota);

// The least limit of this process's control groups and their parents, or infinity: in bytes, and
// in cores' worth of time.
double GroupMemoryLimit(const std::filesystem::path& root = "/");
double GroupCpuQuota(const std::filesystem::path& root = "/");

inline constexpr std::size_t kMostThreads = 4096;

// The cores that this process may use, or its share of them among the MPI ranks of this machine.
std::size_t DefaultThreads();
// Empty unless a launcher keeps the ranks from some cores.
std::string IdleCoresWarning();

// Calls work(0) to work(count - 1) on up to `threads` threads, starting them in that order. An
// exception keeps further ones from starting, and is thrown on.
void RunInOrder(std::size_t count, std::size_t threads,
                const std::function<void(std::size_t)>& work);

}  // namespace ratecheck::rates
