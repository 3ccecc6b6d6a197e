// The settings that define a model. A checkpoint stores them all, and resumes by them.
#pragma once

#include "corpus/parts.hpp"
#include "settings/options.hpp"

namespace shardvec {

enum class Preset { balanced, classic, fast, best };
enum class Architecture { skipgram, cbow };
enum class NegativesPer { window, pair };

inline constexpr uint32_t kMaxDim = 65536;
inline constexpr uint32_t kMaxWindow = 1000;
inline constexpr uint32_t kMaxEpochs = 100000;
inline constexpr uint32_t kMaxLogicalWorkers = 256;
inline constexpr uint32_t kMaxResamples = 1000;
inline constexpr const char* kForNgrams = "which turns n-grams on";

struct ModelSettings {
  SHARDVEC_SECTION("Preset");
  SHARDVEC_SETTING(
      Preset, preset, Preset::balanced,
      "Fills in the options that you do not give. The defaults shown are those of `classic`, word2vec's own",
      one_of({"balanced", "classic", "fast", "best"}));

  SHARDVEC_SECTION("Model");
  SHARDVEC_SETTING(Architecture, architecture, Architecture::skipgram, "The architecture",
                   named("model").one_of({"skipgram", "cbow"}));
  SHARDVEC_SETTING(uint32_t, dim, 300, "Dimensions of a vector", range(1, kMaxDim));
  SHARDVEC_SETTING(uint32_t, window, 5, "The farthest a context word may be from the centre", range(1, kMaxWindow));
  SHARDVEC_SETTING(bool, fixed_window, false, "Use the whole window always, not a random part of it");
  SHARDVEC_SETTING(bool, position_weights, false,
                   "With ⟦model⟧ cbow, weigh each context word by a learnt vector for its offset");
  SHARDVEC_SETTING(uint32_t, negative, 5, "Negative samples; 0 needs ⟦hs⟧", range(0, 1000));
  SHARDVEC_SETTING(double, ns_exponent, 0.75, "Negatives are drawn by count to this power", range(-4, 4));
  SHARDVEC_SETTING(NegativesPer, negatives_per, NegativesPer::window,
                   "Share negatives across a window, or draw fresh ones for each pair as word2vec.c does, at a "
                   "fraction of the speed",
                   one_of({"window", "pair"}));
  SHARDVEC_SETTING(bool, thin_negatives, true,
                   "Let about half of skip-gram's negatives do the work of all, which is faster and scores as well");
  SHARDVEC_SETTING(uint32_t, negative_reuse, 16,
                   "Windows, some sentences apart, that use each drawn negative while it is in cache", range(1, 64));
  SHARDVEC_SETTING(bool, hierarchical_softmax, false, "Train hierarchical softmax too; with ⟦negative⟧ 0, only that",
                   named("hs"));
  SHARDVEC_SETTING(double, sample, 1e-4, "Thin out words whose share of the text is above this; 0 keeps all",
                   range(0, 1));
  SHARDVEC_SETTING(uint64_t, min_count, 5, "Leave out rarer words");
  SHARDVEC_SETTING(std::optional<uint64_t>, max_vocab, {}, "Keep at most this many of the most frequent words",
                   range(2));
  SHARDVEC_SETTING(uint32_t, epochs, 5, "Passes over the corpus", range(1, kMaxEpochs));
  SHARDVEC_SETTING(std::optional<double>, alpha, {}, "The starting learning rate", default_is("0.025; 0.05 for CBOW"));
  SHARDVEC_SETTING(std::optional<double>, min_alpha, {}, "The learning rate at the end",
                   range(0).default_is("alpha / 10,000"));
  SHARDVEC_SETTING(double, start_range, 0.5, "Vectors start at random within this / dim of 0", range(0.01, 100));
  SHARDVEC_SETTING(double, decay, 0, "Shrink the vectors as they train, and most where a word's evidence is least",
                   range(0, 20));

  SHARDVEC_SETTING(bool, add_context, false, "Add each word's context vector to its own");
  SHARDVEC_SETTING(bool, center, false,
                   "Take the direction that all words share out of the vectors, and give them length 1");
  SHARDVEC_SETTING(double, smooth, 0,
                   "Then add this much of each word's nearest frequent words, which steadies its neighbours",
                   range(0, 10));

  SHARDVEC_SECTION("Subwords");
  SHARDVEC_SETTING(bool, subwords, false, "Make each word of its character n-grams too, as fastText does");
  SHARDVEC_SETTING(uint32_t, minn, 3, "The fewest characters in an n-gram",
                   range(1, 100).needs("subwords", kForNgrams));
  SHARDVEC_SETTING(uint32_t, maxn, 6, "The most", range(1, 100).needs("subwords", kForNgrams));
  SHARDVEC_SETTING(uint32_t, buckets, 2'000'000, "The n-grams are hashed into this many; only those in use take memory",
                   range(1, 100'000'000).needs("subwords", kForNgrams));
  SHARDVEC_SETTING(double, own_weight, 0.75, "The least share of a word's own row in its vector; fastText's is 0",
                   range(0, 0.99).needs("subwords", kForNgrams));
  SHARDVEC_SETTING(uint64_t, whole_above, 300,
                   "A word that is seen more often needs no n-grams, and trains faster without",
                   needs("subwords", kForNgrams));

  SHARDVEC_SECTION("Consistency");
  SHARDVEC_SETTING(uint64_t, seed, 1, "Seeds every random choice");
  SHARDVEC_SETTING(bool, deterministic, false, "Give the same bytes on any number of threads");
  SHARDVEC_SETTING(uint32_t, logical_workers, 8,
                   "With ⟦deterministic⟧, the most threads that can be kept busy; it changes the result",
                   range(1, kMaxLogicalWorkers));
  SHARDVEC_SETTING(uint32_t, resamples, 0,
                   "Also train on N random halves of the documents, which give every figure a 95% interval; 10 will do",
                   range(0, kMaxResamples));
  SHARDVEC_SETTING(bool, bootstrap, false, "Resample the documents, with replacement, by the seed");
  SHARDVEC_SETTING(uint32_t, ensemble, 1, "Average this many runs, whose seeds follow from ⟦seed⟧", range(1, 10000));
  SHARDVEC_SETTING(bool, blend, false, "Make every second run of the ensemble a CBOW with position weights");

  // Not 0 only when resuming an ensemble of release 1.0 or 1.1, whose members' seeds are this far apart.
  uint32_t seed_step = 0;

  // What a run reads of the corpus.
  CorpusPart part = {};

  // A job trains the whole corpus's ensemble, and then each resample's. Their runs are all counted as its members.
  uint32_t members() const { return ensemble * (1 + resamples); }
  ModelSettings of_member(uint32_t member) const;
  // What so many of the first members cost, in runs on the whole corpus.
  double cost_of(double first) const { return (first + std::min<double>(first, ensemble)) / 2; }
  // Then an example is a whole window, as decay and thinning need.
  bool shares_negatives() const { return !hierarchical_softmax && negatives_per == NegativesPer::window; }
  uint32_t position_rows() const { return position_weights ? 2 * window : 0; }
  double start_rate() const { return alpha.value_or(architecture == Architecture::cbow ? 0.05 : 0.025); }
  double lowest_rate() const { return min_alpha.value_or(start_rate() * 1e-4); }
  // The output table interleaves a word's own row and a tree node's when both objectives are on.
  uint32_t outputs_per_word() const { return (negative > 0 ? 1U : 0U) + (hierarchical_softmax ? 1U : 0U); }

  // Throws a UsageError for settings that are impossible, alone or together.
  void validate() const;
};

}  // namespace shardvec
