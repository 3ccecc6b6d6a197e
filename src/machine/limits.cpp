#include "machine/limits.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <vector>

#include "core/matrix.hpp"
#include "machine/topology.hpp"

namespace shardvec {
namespace {

// "max", "-1" and 0 all mean no limit.
std::optional<uint64_t> positive_number(std::string_view text) {
  uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value > 0 ? std::optional(value) : std::nullopt;
}

std::optional<uint64_t> number_in(const Path& file, int field = 0) {
  std::ifstream stream(file);
  std::string word;
  for (; field >= 0; --field) {
    if (!(stream >> word)) return std::nullopt;
  }
  return positive_number(word);
}

bool names_controller(const std::string& list, std::string_view controller) {
  return ("," + list + ",").find("," + std::string(controller) + ",") != std::string::npos;
}

// Version 2 names no controllers. Version 1 may name them in another order than its folder does: "cpuacct,cpu".
std::vector<Path> cgroup_mounts(const Path& top, const std::string& controllers) {
  if (controllers.empty()) return {top};
  std::vector<Path> mounts;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(top, absent)) {
    const Path& mount = entry.path();
    for (const char* wanted : {"cpu", "memory"}) {
      if (names_controller(controllers, wanted) && names_controller(mount.filename(), wanted)) mounts.push_back(mount);
    }
  }
  return mounts;
}

// Our cgroups and all their ancestors, in both versions of the hierarchy: a limit on any of them binds us.
std::vector<Path> cgroup_folders(const Path& root) {
  std::vector<Path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    for (const Path& mount : cgroup_mounts(root / "sys/fs/cgroup", line.substr(first + 1, second - first - 1))) {
      folders.push_back(mount);
      for (const Path& part : Path(line.substr(second + 1)).relative_path()) folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

uint64_t kibibyte_field(const Path& file, std::string_view name) {
  std::ifstream stream(file);
  for (std::string word; stream >> word;) {
    if (word == name && stream >> word) return positive_number(word).value_or(0) << 10;
  }
  return 0;
}

LimitSources this_process() {
  const size_t bound = bound_cpus().size();
  LimitSources sources{.affinity_cpus = static_cast<unsigned>(bound > 0 ? bound : omp_get_num_procs()),
                       .physical_bytes = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)),
                       .environment = {}};
  if (const CpuShare& share = cpu_share(); share.ranks > 1) {
    sources.affinity_cpus = static_cast<unsigned>(share.cpus.size());
    sources.sharing_ranks = share.ranks;
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    sources.environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return sources;
}

}  // namespace

JobLimits limits_from(const LimitSources& sources) {
  JobLimits limits{sources.affinity_cpus, "the affinity mask", sources.physical_bytes, "the machine's RAM"};
  if (sources.sharing_ranks > 1) limits.cpus_from = "this rank's share of the affinity mask";
  const auto share_of = [&](uint64_t cpus) { return std::max<uint64_t>(cpus / sources.sharing_ranks, 1); };
  const auto limit_cpus = [&](std::optional<uint64_t> cpus, const char* source) {
    if (!cpus || *cpus >= limits.cpus) return;
    limits.cpus = static_cast<unsigned>(*cpus);
    limits.cpus_from = source;
  };
  const auto limit_quota = [&](std::optional<uint64_t> quota, std::optional<uint64_t> period) {
    if (quota && period) limit_cpus(share_of(divide_up(*quota, *period)), "the cgroup's quota");
  };
  const auto limit_memory = [&](std::optional<uint64_t> amount, uint64_t unit, const char* source) {
    if (!amount || *amount >= limits.memory_bytes / unit) return;
    limits.memory_bytes = *amount * unit;
    limits.memory_from = source;
  };
  const auto variable = [&](std::string_view name) {
    const auto found = sources.environment.find(name);
    return found == sources.environment.end() ? std::nullopt : positive_number(found->second);
  };

  constexpr uint64_t kMebibyte = uint64_t{1} << 20;
  const std::optional<uint64_t> node_cpus = variable("SLURM_CPUS_ON_NODE");
  limit_cpus(variable("SLURM_CPUS_PER_TASK"), "Slurm's --cpus-per-task");
  if (node_cpus) limit_cpus(share_of(*node_cpus), "Slurm's allocation");
  limit_memory(variable("SLURM_MEM_PER_NODE"), kMebibyte, "Slurm's --mem");
  limit_memory(variable("SLURM_MEM_PER_CPU"),
               kMebibyte * node_cpus.value_or(uint64_t{limits.cpus} * sources.sharing_ranks), "Slurm's --mem-per-cpu");
  for (const Path& folder : cgroup_folders(sources.root)) {
    limit_quota(number_in(folder / "cpu.max"), number_in(folder / "cpu.max", 1));
    limit_quota(number_in(folder / "cpu.cfs_quota_us"), number_in(folder / "cpu.cfs_period_us"));
    limit_memory(number_in(folder / "memory.max"), 1, "the cgroup's limit");
    limit_memory(number_in(folder / "memory.limit_in_bytes"), 1, "the cgroup's limit");
  }
  limits.most_cpus = limits.cpus;
  limits.cpus =
      static_cast<unsigned>(std::min<uint64_t>(limits.cpus, variable("OMP_NUM_THREADS").value_or(UINT64_MAX)));
  return limits;
}

const JobLimits& job_limits() {
  static const JobLimits limits = limits_from(this_process());
  return limits;
}

uint64_t peak_resident_bytes() { return kibibyte_field("/proc/self/status", "VmHWM:"); }

uint64_t huge_page_bytes() { return kibibyte_field("/proc/self/smaps_rollup", "AnonHugePages:"); }

}  // namespace shardvec
