#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/base/executor.hpp"
#include "kernels/base/host_resources.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

TEST(ThreadPool, RunsEachIndexOnceEvenInNestedLoops) {
  ThreadPool threads(4);
  std::vector<int> runs(30 * 30);
  for (int round = 0; round < 50; ++round) {
    threads.for_each(30, [&](std::int64_t i, int /*worker*/) {
      threads.for_each(30, [&](std::int64_t j, int /*worker*/) { ++runs[i * 30 + j]; });
    });
  }
  EXPECT_EQ(runs, std::vector(runs.size(), 50));
}

TEST(ThreadPool, PassesOnAnExceptionAndCarriesOn) {
  ThreadPool threads(4);
  const auto fail_once = [](std::int64_t i, int /*worker*/) {
    if (i == 17) throw Error(Failure::kInput, "seventeen");
  };
  EXPECT_EQ(message_of(Failure::kInput, [&] { threads.for_each(1000, fail_once); }), "seventeen");
  std::atomic<int> runs = 0;
  threads.for_each(100, [&](std::int64_t /*index*/, int /*worker*/) { ++runs; });
  EXPECT_EQ(runs, 100);
}

TEST(CpuExecutor, SortsAcrossRuns) {
  ThreadPool threads(3);
  std::vector<std::uint64_t> keys(150'001);
  std::ranges::generate(keys, std::mt19937_64(1));
  const auto sum = [&] { return std::accumulate(keys.begin(), keys.end(), std::uint64_t{0}); };
  const std::uint64_t before = sum();
  CpuExecutor(threads).sort(keys.data(), std::ssize(keys));
  EXPECT_TRUE(std::ranges::is_sorted(keys));
  EXPECT_EQ(sum(), before);
}

TEST(HostResources, FollowTheTightestCgroupOfEitherVersion) {
  const Scratch two;
  two.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 4000 kB\nHugePages_Total: 0\n");
  EXPECT_EQ(available_memory(two.path()), 4000 * 1024);
  two.write("proc/self/cgroup", "0::/job/step\n");
  two.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  two.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(usable_cores(two.path()), usable_cores(two / "nothing"));
  two.write("sys/fs/cgroup/job/cpu.max", "50000 100000\n");
  two.write("sys/fs/cgroup/job/memory.max", "12345\n");
  EXPECT_EQ(usable_cores(two.path()), 1);
  EXPECT_EQ(available_memory(two.path()), 12345);

  const Scratch one;
  one.write("proc/self/cgroup", "4:cpu,cpuacct:/job\n3:memory:/job\n");
  one.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n");
  one.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  one.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "777\n");
  EXPECT_EQ(usable_cores(one.path()), 1);
  EXPECT_EQ(available_memory(one.path()), 777);
}

TEST(HostResources, FreeMemoryIsWhatACgroupHasLeftBesideItsFileCache) {
  const Scratch two;
  two.write("proc/self/cgroup", "0::/job/step\n");
  two.write("sys/fs/cgroup/job/step/memory.max", "9000\n");
  two.write("sys/fs/cgroup/job/step/memory.current", "4000\n");
  EXPECT_EQ(available_memory(two.path()), 5000);
  two.write("sys/fs/cgroup/job/step/memory.stat",
            "anon 3000\nshmem 300\ninactive_file 500\nactive_file 200\n");
  EXPECT_EQ(available_memory(two.path()), 5700);
  two.write("sys/fs/cgroup/job/memory.high", "8000\n");
  two.write("sys/fs/cgroup/job/memory.current", "7000\n");
  EXPECT_EQ(available_memory(two.path()), 1000);
  two.write("sys/fs/cgroup/job/memory.current", "8001\n");
  EXPECT_EQ(available_memory(two.path()), 0);

  const Scratch one;
  one.write("proc/self/cgroup", "3:memory:/job\n");
  one.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "777\n");
  one.write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "700\n");
  one.write("sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 23\n");
  EXPECT_EQ(available_memory(one.path()), 100);
}

}  // namespace
}  // namespace prm
