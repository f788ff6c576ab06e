#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>

#include "ratecheck/running/machine.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ratecheck::rates {

namespace {

// Each job frees matrices that the next one needs again. Handing them back to the system in between
// interrupts every other thread, which separate processes are spared.
void KeepFreedMemory() {
#ifdef __GLIBC__
  constexpr int kLargestKeptBlock = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKeptBlock);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestKeptBlock);
#endif
}

}  // namespace

std::size_t DefaultThreads() {
  static const std::size_t threads =
      ThreadsFor(ThisLaunch(), tbb::info::default_concurrency(), GroupCpuQuota());
  return threads;
}

std::string IdleCoresWarning() {
  return BindingWarning(ThisLaunch(), tbb::info::default_concurrency(), GroupCpuQuota());
}

void RunInOrder(std::size_t count, std::size_t threads,
                const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  KeepFreedMemory();
  threads = std::min(threads, count);
  // Without this TBB would not go beyond the number of cores.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  // parallel_for would split the range and lose the order, so workers draw from one counter.
  std::atomic<std::size_t> next = 0;
  tbb::task_arena(static_cast<int>(threads)).execute([&] {
    tbb::task_group workers;
    for (std::size_t worker = 0; worker < threads; ++worker) {
      workers.run([&] {
        for (std::size_t i = next++; i < count && !tbb::is_current_task_group_canceling();
             i = next++)
          work(i);
      });
    }
    workers.wait();
  });
}

}  // namespace ratecheck::rates
