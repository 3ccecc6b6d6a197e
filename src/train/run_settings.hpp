// How training uses the machine. These may change between one part of a run and the next.
#pragma once

#include "corpus/pack.hpp"
#include "machine/topology.hpp"
#include "settings/options.hpp"

namespace shardvec {

enum class KernelChoice { tuned, reference };

struct RunSettings {
  SHARDVEC_SECTION("Machine");
  SHARDVEC_THREADS();
  SHARDVEC_SETTING(IoMode, io, IoMode::mmap, "How the pack is read; `read` suits parallel file systems",
                   one_of({"mmap", "read"}));
  SHARDVEC_SETTING(Pinning, pinning, Pinning::automatic,
                   "Pin threads to CPUs; `auto` does when they fill the job's cores",
                   named("pin").one_of({"auto", "on", "off"}));
  SHARDVEC_SETTING(std::optional<uint32_t>, hot_rows, {},
                   "Most frequent rows that each thread trains in a private copy",
                   range(0, 65536).default_is("up to 1024, by their share of the traffic"));
  SHARDVEC_SETTING(std::optional<uint32_t>, replicas, {}, "Copies of the model, each with its share of the threads",
                   range(1, 64).default_is("one for each NUMA node, where that pays"));
  SHARDVEC_SETTING(std::optional<uint64_t>, merge_every, {}, "What a replica or a rank trains between exchanges",
                   takes("TOKENS").range(1).default_is("by the corpus and the ranks"));
  SHARDVEC_SETTING(KernelChoice, kernel, KernelChoice::tuned,
                   "The SIMD kernel, or the plain and slow one that checks it", one_of({"tuned", "reference"}));
  SHARDVEC_SETTING(std::string, instruction_set, "", "avx512-bf16, avx512, avx2, sse4, neon or portable",
                   takes("NAME").default_is("the best available"));
};

}  // namespace shardvec
