// From blocks of the pack to examples: decoding, subsampling, windows and negatives. It never looks at the weights.
#pragma once

#include <array>
#include <optional>

#include "kernels/update.hpp"
#include "model/model.hpp"
#include "train/huffman.hpp"
#include "train/lexicon.hpp"
#include "train/samplers.hpp"
#include "train/schedule.hpp"

namespace shardvec {

// What all the workers of a run share, and none changes. It borrows the pack and the lexicon.
struct Task {
  Task(const Pack& corpus, const Lexicon& words, const ModelSettings& model_settings,
       const Composition& composition = {}, uint64_t most_positions = UINT64_MAX);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  bool thins() const { return draws < settings.negative; }
  bool reads_all() const { return !bootstrap && settings.part.of == 1; }
  // How often each document that the block touches is read.
  void count_copies(uint64_t block, std::span<const Symbol> symbols, std::vector<uint32_t>& copies) const;

  const Pack& pack;
  const Lexicon& lexicon;
  ModelSettings settings;
  // Negatives for an example.
  uint32_t draws;
  Schedule schedule;
  Subsampler subsampler;
  std::optional<AliasTable> negatives;
  std::optional<HuffmanTree> tree;
  std::optional<Bootstrap> bootstrap;
  Stretches stretches{pack};
  // By word, if there is any decay.
  std::vector<float> decays;
  // By input row, if words are made of several: it takes a word's change unless a random byte is above this.
  std::vector<uint8_t> chances;
};

// For an example: fewer than the settings name, if they are thinned.
uint32_t negative_draws(const ModelSettings& settings, const Lexicon& lexicon);

// By row, in an epoch of a run that does not read all of the pack.
std::vector<uint64_t> count_words_read(const Task& task, unsigned threads);

// Valid until the planner is next used.
struct Plan {
  std::span<const Example> examples;
  // The row numbers that the examples index, by Side.
  BySide<std::span<const uint32_t>> rows;
  // Words predicted, and the dot products that takes.
  uint64_t predictions = 0;
  uint64_t dot_products = 0;
};

// Belongs to one worker. It allocates only when constructed, or when a bootstrap repeats more than it has room for.
class Planner {
 public:
  Planner(const Task& task, IoMode io);

  // Returns the block's tokens that are in the lexicon.
  uint64_t load(uint64_t position);
  // Leaves the words before this one to another worker.
  void skip_to(size_t word);
  void read_ahead(uint64_t position) const;

  // In words that survived subsampling.
  size_t size() const { return size_; }
  size_t done() const { return done_; }
  size_t batch_words() const { return batch_words_; }
  // The longest that a plan's list of rows can be.
  size_t most_rows(Side side) const {
    return BySide<size_t>{batch_words_ + size_t{2} * task_.settings.window, outputs_.size(), offsets_.size()}[side];
  }

  // Plans the next centres: at most batch_words(), and none from `end` on.
  Plan plan(size_t end);

 private:
  std::span<const Symbol> map_to_rows(std::span<const Symbol> symbols);
  uint64_t subsample(std::span<const Symbol> symbols);
  uint64_t subsample_resampled(std::span<const Symbol> symbols, uint64_t block);

  const Task& task_;
  BlockReader reader_;
  std::optional<NegativeStream> negatives_;
  Random random_{0};
  std::vector<Symbol> mapped_;
  std::vector<uint32_t> copies_;

  std::vector<uint32_t> words_;
  std::vector<uint32_t> sentence_ends_;
  size_t size_ = 0;
  size_t sentences_ = 0;
  size_t done_ = 0;
  size_t sentence_ = 0;

  size_t batch_words_;
  std::vector<Example> examples_;
  std::vector<uint32_t> outputs_;
  std::vector<uint32_t> offsets_;
};

}  // namespace shardvec
