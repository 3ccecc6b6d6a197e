#include <algorithm>
#include <set>

#include "machine/limits.hpp"
#include "machine/topology.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

constexpr uint64_t kGibibyte = uint64_t{1} << 30;

LimitSources big_node(const TempFolder& root) { return {40, 256 * kGibibyte, {}, root.path()}; }

// How many of the planned CPUs each memory node got, and how many cores they cover.
std::pair<std::vector<size_t>, size_t> spread(const Topology& topology, const std::vector<unsigned>& plan) {
  std::vector<size_t> by_node(topology.nodes().back() + 1);
  std::set<unsigned> cores;
  for (const unsigned id : plan) {
    const auto cpu =
        std::find_if(topology.cpus.begin(), topology.cpus.end(), [&](const Cpu& each) { return each.id == id; });
    REQUIRE(cpu != topology.cpus.end());
    ++by_node[cpu->node];
    cores.insert(cpu->core);
  }
  return {by_node, cores.size()};
}

}  // namespace

TEST_CASE("Slurm's allocation limits the job") {
  const TempFolder root;
  LimitSources sources = big_node(root);
  CHECK(limits_from(sources).cpus == 40);
  sources.environment = {{"SLURM_CPUS_PER_TASK", "4"}, {"SLURM_CPUS_ON_NODE", "8"}, {"SLURM_MEM_PER_CPU", "1024"}};
  CHECK(limits_from(sources).cpus == 4);
  CHECK(limits_from(sources).memory_bytes == 8 * kGibibyte);
  sources.environment = {{"SLURM_CPUS_PER_TASK", "64"}, {"SLURM_MEM_PER_NODE", "0"}};
  CHECK(limits_from(sources).cpus == 40);
  CHECK(limits_from(sources).memory_bytes == 256 * kGibibyte);
}

TEST_CASE("the tightest cgroup above the process limits the job, in either version") {
  const TempFolder root;
  SECTION("version 2") {
    root.write("proc/self/cgroup", "0::/job/step\n");
    root.write("sys/fs/cgroup/job/memory.max", "2147483648\n");
    root.write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
    root.write("sys/fs/cgroup/job/step/cpu.max", "250000 100000\n");
  }
  SECTION("version 1") {
    root.write("proc/self/cgroup", "5:memory:/job\n4:cpu,cpuacct:/job\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2147483648\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  }
  SECTION("version 1, mounted under its controllers in another order") {
    root.write("proc/self/cgroup", "5:memory:/job\n4:cpuacct,cpu:/job\n3:cpuset:/other\n");
    root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2147483648\n");
    for (const auto& [group, quota] : {std::pair("job", "300000"), std::pair("other", "100000")}) {
      root.write(std::string("sys/fs/cgroup/cpu,cpuacct/") + group + "/cpu.cfs_quota_us", quota);
      root.write(std::string("sys/fs/cgroup/cpu,cpuacct/") + group + "/cpu.cfs_period_us", "100000");
    }
  }
  const JobLimits limits = limits_from(big_node(root));
  CHECK(limits.cpus == 3);
  CHECK(limits.memory_bytes == 2 * kGibibyte);
}

TEST_CASE("ranks that share CPUs divide the node's allocation and the quota, but not a task's own") {
  const TempFolder root;
  LimitSources sources = big_node(root);
  sources.sharing_ranks = 3;
  sources.environment = {{"SLURM_CPUS_PER_TASK", "7"}};
  CHECK(limits_from(sources).cpus == 7);
  sources.environment = {{"SLURM_CPUS_ON_NODE", "12"}};
  CHECK(limits_from(sources).cpus == 4);
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/cpu.max", "200000 100000\n");
  CHECK(limits_from(sources).cpus == 1);
}

TEST_CASE("ranks divide shared CPUs by socket, then by core, then by hardware thread") {
  const Topology node = Topology::synthetic("package:2 numa:1 core:3 pu:2");
  CHECK(spread(node, plan_share(node, 1, 2)) == std::pair(std::vector<size_t>{0, 6}, size_t{3}));
  for (unsigned ranks = 1; ranks <= 15; ++ranks) {
    std::multiset<unsigned> taken;
    size_t cores = 0;
    for (unsigned rank = 0; rank < ranks; ++rank) {
      const std::vector<unsigned> share = plan_share(node, rank, ranks);
      CHECK(!share.empty());
      taken.insert(share.begin(), share.end());
      cores += spread(node, share).second;
    }
    CHECK(std::set(taken.begin(), taken.end()).size() == 12);
    CHECK(taken.size() == std::max(ranks, 12U));
    if (ranks <= 6) CHECK(cores == 6);
  }
}

TEST_CASE("on two sockets, threads take whole cores first and both sockets alike") {
  const Topology node = Topology::synthetic("package:2 numa:1 core:10 pu:2");
  REQUIRE(node.cpus.size() == 40);
  CHECK(spread(node, plan_pinning(node, 8, Pinning::on, false)) == std::pair(std::vector<size_t>{4, 4}, size_t{8}));
  CHECK(spread(node, plan_pinning(node, 20, Pinning::automatic, false)) ==
        std::pair(std::vector<size_t>{10, 10}, size_t{20}));
  const std::vector<unsigned> all = plan_pinning(node, 40, Pinning::automatic, false);
  CHECK(std::set(all.begin(), all.end()).size() == 40);
}

TEST_CASE("on eight domains, threads spread over them all, or over those in the job's mask") {
  const std::string description = "package:2 numa:4 core:8 pu:2";
  const Topology node = Topology::synthetic(description);
  CHECK(spread(node, plan_pinning(node, 16, Pinning::on, false)) == std::pair(std::vector<size_t>(8, 2), size_t{16}));

  const std::vector<unsigned> allowed = {16, 17, 18, 19, 48, 49, 50, 51};
  const Topology job = Topology::synthetic(description, allowed);
  CHECK(job.nodes() == std::vector<unsigned>{1, 3});
  CHECK(plan_pinning(job, 4, Pinning::automatic, false) == std::vector<unsigned>{16, 48, 18, 50});
}

TEST_CASE("threads stay free where pinning could do harm or is OpenMP's business") {
  const Topology node = Topology::synthetic("package:2 numa:1 core:10 pu:2");
  CHECK(plan_pinning(node, 8, Pinning::automatic, false).empty());
  CHECK(plan_pinning(node, 41, Pinning::on, false).empty());
  CHECK(plan_pinning(node, 40, Pinning::on, true).empty());
  CHECK(plan_pinning(node, 40, Pinning::off, false).empty());
}

TEST_CASE("pinning is undone afterwards") {
  const Topology before = Topology::of_this_job();
  {
    const BoundThreads pinned(before, 1, Pinning::on);
    if (pinned.active()) CHECK(Topology::of_this_job().cpus.size() == 1);
  }
  CHECK(Topology::of_this_job().cpus.size() == before.cpus.size());
}

}  // namespace shardvec::test
