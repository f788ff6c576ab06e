#include "ratecheck/running/machine.h"

#include <gmock/gmock.h>

#include <cmath>

#include "support/scratch.h"

namespace ratecheck::rates {
namespace {

TEST(Machine, RanksShareOnlyTheCoresThatTheyAreAllowed) {
  const Launch loose{.tasks = 4, .tasks_here = 4};
  const Launch bound{.tasks = 4, .tasks_here = 4, .cores = 64};
  EXPECT_EQ(ThreadsFor({}, 8, HUGE_VAL), 8);
  EXPECT_EQ(ThreadsFor(loose, 8, HUGE_VAL), 2);
  EXPECT_EQ(ThreadsFor(loose, 2, HUGE_VAL), 1);
  EXPECT_EQ(ThreadsFor(bound, 1, HUGE_VAL), 1);
  EXPECT_EQ(ThreadsFor(bound, 32, HUGE_VAL), 16);
  EXPECT_THAT(BindingWarning(bound, 1, HUGE_VAL), testing::HasSubstr("--bind-to none"));
  EXPECT_EQ(BindingWarning(bound, 16, HUGE_VAL) + BindingWarning(loose, 1, HUGE_VAL), "");
}

TEST(Machine, AQuotaLimitsTheThreadsOfAllRanksTogether) {
  const Launch bound{.tasks = 4, .tasks_here = 4, .cores = 64};
  EXPECT_EQ(ThreadsFor({}, 64, 2.5), 3);
  EXPECT_EQ(ThreadsFor({}, 64, 0.1), 1);
  EXPECT_EQ(ThreadsFor(bound, 16, 8), 2);
  EXPECT_EQ(BindingWarning(bound, 1, 4), "");
}

TEST(Machine, TheLeastLimitOfAnyParentGroupCounts) {
  const test::Scratch root;
  const auto write = [&](const std::string& file, const std::string& text) {
    std::filesystem::create_directories((root.path() / file).parent_path());
    root.Write(file, text);
  };
  EXPECT_TRUE(std::isinf(GroupMemoryLimit(root.path())));
  write("proc/self/cgroup", "0::/job_7/step_0\n");
  write("sys/fs/cgroup/job_7/step_0/memory.max", "max\n");
  write("sys/fs/cgroup/job_7/memory.max", "4096\n");
  EXPECT_EQ(GroupMemoryLimit(root.path()), 4096);
  write("sys/fs/cgroup/job_7/cpu.max", "max 100000\n");
  EXPECT_TRUE(std::isinf(GroupCpuQuota(root.path())));
  write("sys/fs/cgroup/cpu.max", "150000 100000\n");
  EXPECT_EQ(GroupCpuQuota(root.path()), 1.5);
  write("proc/self/cgroup", "6:cpuset:/\n5:cpu,cpuacct:/other\n4:memory:/job_7\n0::/\n");
  write("sys/fs/cgroup/memory/job_7/memory.limit_in_bytes", "2048\n");
  EXPECT_EQ(GroupMemoryLimit(root.path()), 2048);
  for (const auto& [group, quota] : {std::pair("", "-1"), {"other/", "25000"}}) {
    write(std::string("sys/fs/cgroup/cpu/") + group + "cpu.cfs_quota_us", quota);
    write(std::string("sys/fs/cgroup/cpu/") + group + "cpu.cfs_period_us", "50000");
  }
  EXPECT_EQ(GroupCpuQuota(root.path()), 0.5);
}

}  // namespace
}  // namespace ratecheck::rates
