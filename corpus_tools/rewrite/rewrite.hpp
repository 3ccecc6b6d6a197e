// From packs to a pack: what merging, dropping repeats and joining phrases share.
#pragma once

#include "corpus/pack.hpp"
#include "corpus_tools/pack_run.hpp"
#include "corpus_tools/recipe.hpp"

namespace shardvec {

// Whether a sentence fills the block, and goes on into the next.
inline bool is_unfinished(const BlockInfo& block) { return block.symbols == block.tokens; }

// Reads a pack's blocks on many threads, a batch at a time.
class BlockScanner {
 public:
  BlockScanner(const Pack& pack, unsigned threads) : pack_(pack), readers_(threads) {}

  size_t batch_size() const { return readers_.size() * 4; }
  // From any thread of a parallel loop. Valid until that thread's next call.
  std::span<const Symbol> read(size_t block);

  // Calls work(block, slot) in parallel for a batch, with slots below batch_size(); then gather(slots) on this thread;
  // and so on while gather returns true.
  void scan(std::string_view stage, const ProgressCallback& progress, const std::function<void(size_t, size_t)>& work,
            const std::function<bool(size_t)>& gather);

 private:
  const Pack& pack_;
  std::vector<std::optional<BlockReader>> readers_;
};

struct Rewrite {
  size_t packs;
  // Called twice for each pack, so that only one need be open.
  std::function<std::shared_ptr<const Pack>(size_t)> open;
  Recipe recipe;
  uint64_t min_count = 1;
  // For a single pack: gives the edited block, in which ends may repeat. Threads call it at once.
  std::function<void(size_t block, BlockScanner& scanner, std::vector<Symbol>& symbols)> edit = {};
  Vocabulary new_words = {};  // of the edit; their symbols follow those of the pack's words

  static Rewrite of(const Pack& pack);
};

void write_pack(Rewrite rewrite, const File& output, PackRun& run);
// Keeps the first of each set of identical sentences, and applies --min-count to what is left.
void write_without_repeats(const Pack& pack, PackRun& run);

}  // namespace shardvec
