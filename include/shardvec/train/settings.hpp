// What to train, and how to run it.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shardvec/corpus/pack.hpp"
#include "shardvec/kernels/update.hpp"
#include "shardvec/machine/topology.hpp"

namespace shardvec {

enum class Architecture { skipgram, cbow };
enum class NegativesPer { window, pair };
enum class KernelChoice { tuned, reference };

inline constexpr uint32_t kMaxDim = 65536;
inline constexpr uint32_t kMaxWindow = 1000;
inline constexpr uint32_t kMaxNegatives = 1000;
inline constexpr uint32_t kMaxEpochs = 100000;
inline constexpr uint32_t kMaxNegativeReuse = 64;
inline constexpr uint32_t kMaxLogicalWorkers = 256;

// Of each table, when threads keep private copies by default.
inline constexpr uint32_t kFewestHotRows = 128;
inline constexpr uint32_t kMostHotRows = 1024;

// These define the model. A checkpoint resumes only under the same ones.
struct ModelSettings {
  Architecture architecture = Architecture::skipgram;
  uint32_t dim = 300;
  uint32_t window = 5;
  bool fixed_window = false;
  uint32_t negative = 5;
  double ns_exponent = 0.75;
  NegativesPer negatives_per = NegativesPer::window;
  uint32_t negative_reuse = 16;
  bool hierarchical_softmax = false;
  double sample = 1e-4;
  uint64_t min_count = 5;
  std::optional<uint64_t> max_vocab;
  uint32_t epochs = 5;
  std::optional<double> alpha;
  std::optional<double> min_alpha;
  uint64_t seed = 1;
  bool bootstrap = false;
  bool deterministic = false;
  uint32_t logical_workers = 8;

  double start_rate() const { return alpha.value_or(architecture == Architecture::cbow ? 0.05 : 0.025); }
  double lowest_rate() const { return min_alpha.value_or(start_rate() * 1e-4); }
  // The output table interleaves a word's own row and a tree node's when both objectives are on.
  uint32_t outputs_per_word() const { return (negative > 0 ? 1U : 0U) + (hierarchical_softmax ? 1U : 0U); }

  // Throws a UsageError that names the flag.
  void validate() const;
};

// These may change between one part of a run and the next.
struct RunSettings {
  uint32_t threads = 1;
  IoMode io = IoMode::mmap;
  Pinning pinning = Pinning::automatic;
  KernelChoice kernel = KernelChoice::tuned;
  // The most frequent rows that each thread trains in a private copy. By default it follows the threads and corpus.
  std::optional<uint32_t> hot_rows;
  // Tokens that a rank trains from one merge to the next. By default it follows the corpus and the ranks.
  std::optional<uint64_t> merge_every;
};

}  // namespace shardvec
