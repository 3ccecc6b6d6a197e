#include "machine/topology.hpp"

#include <hwloc.h>
#include <omp.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <thread>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace shardvec {
namespace {

using Hardware = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;
using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap bitmap_of(std::span<const unsigned> members) {
  Bitmap bitmap(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (!bitmap) throw std::bad_alloc();
  for (const unsigned member : members) hwloc_bitmap_set(bitmap.get(), member);
  return bitmap;
}

Hardware load_hardware(const char* description) {
  hwloc_topology_t raw = nullptr;
  if (hwloc_topology_init(&raw) != 0) throw std::bad_alloc();
  Hardware hardware(raw, hwloc_topology_destroy);
  if ((description != nullptr && hwloc_topology_set_synthetic(raw, description) != 0) ||
      hwloc_topology_load(raw) != 0) {
    fail("hwloc cannot read the topology of {}", description != nullptr ? description : "this machine");
  }
  return hardware;
}

hwloc_topology_t this_machine() {
  static const Hardware hardware = load_hardware(nullptr);
  return hardware.get();
}

Topology describe(hwloc_topology_t hardware, hwloc_const_bitmap_t allowed) {
  Topology topology;
  hwloc_obj_t unit = nullptr;
  while ((unit = hwloc_get_next_obj_by_type(hardware, HWLOC_OBJ_PU, unit)) != nullptr) {
    if (hwloc_bitmap_iszero(allowed) == 0 && hwloc_bitmap_isset(allowed, unit->os_index) == 0) continue;
    const hwloc_obj* core = hwloc_get_ancestor_obj_by_type(hardware, HWLOC_OBJ_CORE, unit);
    topology.cpus.push_back({.id = unit->os_index,
                             .core = (core != nullptr ? core : unit)->logical_index,
                             .node = static_cast<unsigned>(std::max(hwloc_bitmap_first(unit->nodeset), 0))});
  }
  hwloc_obj_t package = hwloc_get_obj_by_type(hardware, HWLOC_OBJ_PACKAGE, 0);
  const char* model = package != nullptr ? hwloc_obj_get_info_by_name(package, "CPUModel") : nullptr;
  topology.model = model != nullptr ? model : "unknown";
  return topology;
}

// Binding is only ever an optimisation, so a refusal is no error.
bool bind_this_thread(std::span<const unsigned> cpus) {
  return hwloc_set_cpubind(this_machine(), bitmap_of(cpus).get(), HWLOC_CPUBIND_THREAD) == 0;
}

// Its ids, cores or nodes, in rising order.
std::vector<unsigned> distinct(const Topology& topology, unsigned Cpu::*member) {
  std::set<unsigned> found;
  for (const Cpu& cpu : topology.cpus) found.insert(cpu.*member);
  return {found.begin(), found.end()};
}

void bind_team(unsigned threads, std::span<const unsigned> cpus) {
  if (threads == 0) return;
#pragma omp parallel num_threads(threads)
  bind_this_thread(cpus);
}

CpuShare taken_share;

}  // namespace

std::vector<unsigned> bound_cpus() {
  // LLVM's runtime lists a place even when it does not bind.
  if (omp_get_proc_bind() == omp_proc_bind_false) return {};
  if (taken_share.ranks > 1) return taken_share.cpus;
  std::set<unsigned> all;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cpus(static_cast<size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, cpus.data());
    all.insert(cpus.begin(), cpus.end());
  }
  return {all.begin(), all.end()};
}

void free_first_thread() {
  if (const std::vector<unsigned> cpus = bound_cpus(); !cpus.empty()) bind_this_thread(cpus);
}

Topology Topology::of_this_job() {
  const std::vector<unsigned> in_places = bound_cpus();
  const Bitmap allowed = bitmap_of(in_places);
  if (in_places.empty()) hwloc_get_cpubind(this_machine(), allowed.get(), HWLOC_CPUBIND_THREAD);
  return describe(this_machine(), allowed.get());
}

Topology Topology::synthetic(const std::string& description, std::span<const unsigned> allowed) {
  return describe(load_hardware(description.c_str()).get(), bitmap_of(allowed).get());
}

size_t Topology::core_count() const { return distinct(*this, &Cpu::core).size(); }
std::vector<unsigned> Topology::nodes() const { return distinct(*this, &Cpu::node); }

Topology Topology::part(unsigned rank, unsigned ranks) const {
  const std::vector<unsigned> share = plan_share(*this, rank, ranks);
  Topology part = *this;
  std::erase_if(part.cpus, [&](const Cpu& cpu) { return std::ranges::count(share, cpu.id) == 0; });
  part.is_part = part.nodes() != nodes();
  return part;
}

std::vector<unsigned> plan_share(const Topology& topology, unsigned rank, unsigned ranks) {
  const bool by_core = topology.core_count() >= ranks;
  const size_t units = by_core ? topology.core_count() : topology.cpus.size();
  const size_t first = units * rank / ranks;
  const size_t end = std::max(units * (rank + 1) / ranks, first + 1);
  std::vector<unsigned> share;
  size_t unit = 0;
  for (size_t index = 0; index < topology.cpus.size(); ++index) {
    if (index > 0 && (!by_core || topology.cpus[index].core != topology.cpus[index - 1].core)) ++unit;
    if (unit >= first && unit < end) share.push_back(topology.cpus[index].id);
  }
  return share;
}

void take_cpu_share(CpuShare share) {
  taken_share = std::move(share);
  bind_this_thread(taken_share.cpus);
}

const CpuShare& cpu_share() { return taken_share; }

std::vector<unsigned> plan_pinning(const Topology& topology, unsigned threads, Pinning pinning, bool openmp_binds) {
  if (pinning == Pinning::off || openmp_binds || threads > topology.cpus.size()) return {};
  if (pinning == Pinning::automatic && threads < topology.core_count()) return {};
  std::map<unsigned, unsigned> seen_in_core;
  std::map<std::pair<unsigned, unsigned>, unsigned> seen_in_node;
  std::set<std::tuple<unsigned, unsigned, unsigned, unsigned>> ranked;
  for (const Cpu& cpu : topology.cpus) {
    const unsigned sibling = seen_in_core[cpu.core]++;
    ranked.emplace(sibling, seen_in_node[{cpu.node, sibling}]++, cpu.node, cpu.id);
  }
  std::vector<unsigned> plan;
  for (const auto& entry : ranked) {
    if (plan.size() < threads) plan.push_back(std::get<3>(entry));
  }
  return plan;
}

BoundThreads::BoundThreads(const Topology& topology, unsigned threads, Pinning pinning) {
  const bool openmp_binds = omp_get_proc_bind() != omp_proc_bind_false || std::getenv("OMP_PROC_BIND") != nullptr;
  // OpenMP chose its places before the share was taken, and so chose the same ones for every rank.
  const bool overrules = taken_share.ranks > 1 && omp_get_proc_bind() != omp_proc_bind_false;
  const std::vector<unsigned> plan =
      plan_pinning(topology, threads, overrules ? Pinning::on : pinning, openmp_binds && !overrules);
  if (plan.empty()) return;
  all_cpus_ = distinct(topology, &Cpu::id);
  threads_ = threads;
#pragma omp parallel num_threads(threads_)
  bind_this_thread(std::span(plan).subspan(thread_number(), 1));
}

BoundThreads::~BoundThreads() { bind_team(threads_, all_cpus_); }

BoundThreads::BoundThreads(const Topology& part, const Topology& whole, unsigned threads, Pinning pinning)
    : all_cpus_(distinct(whole, &Cpu::id)), threads_(pinning == Pinning::off ? 0 : threads) {
  bind_team(threads_, distinct(part, &Cpu::id));
}

bool place_pages(const PageBuffer& buffer, const Topology& topology) {
  const std::vector<unsigned> nodes = topology.nodes();
  return (nodes.size() < 2 && !topology.is_part) ||
         hwloc_set_area_membind(this_machine(), buffer.data(), buffer.size(), bitmap_of(nodes).get(),
                                HWLOC_MEMBIND_INTERLEAVE, HWLOC_MEMBIND_BYNODESET) == 0;
}

std::string placement_fault(const Topology& topology) {
  const PageBuffer page(1);
  std::string fault;
  const auto refused = [&](std::string_view what) {
    const int error = errno;
    fault = fmt::format("the system refuses to place {} on NUMA node {} ({})", what, topology.nodes().back(),
                        std::strerror(error));
  };
  // On a thread of its own, whose binding need not be undone.
  std::thread([&] {
    if (!place_pages(page, topology)) refused("memory");
    if (!bind_this_thread(distinct(topology, &Cpu::id))) refused("threads");
  }).join();
  return fault;
}

}  // namespace shardvec
