// From packs to a pack: what merging, dropping repeats and joining phrases share.
#pragma once

#include "corpus/pack.hpp"
#include "corpus_tools/notes.hpp"
#include "corpus_tools/recipe.hpp"
#include "corpus_tools/resources.hpp"

namespace shardvec {

// Whether a sentence fills the block, and goes on into the next.
inline bool is_unfinished(const BlockInfo& block) { return block.symbols == block.tokens; }

// Reads a pack's blocks on many threads, a batch at a time.
class BlockScanner {
 public:
  BlockScanner(const Pack& pack, unsigned threads);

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

// Changes to one pack's symbols. Threads call it at once.
class Edit {
 public:
  virtual ~Edit() = default;
  // Their symbols follow those of the pack's words.
  virtual const Vocabulary& new_words() const = 0;
  // The edited block, in which ends may repeat.
  virtual void apply(size_t block, BlockScanner& scanner, std::vector<Symbol>& symbols) const = 0;
};

struct Rewrite {
  std::string name;  // for messages
  size_t packs;
  // Called twice for each pack, so that only one need be open.
  std::function<std::shared_ptr<const Pack>(size_t)> open;
  const Edit* edit;  // may be null
  Recipe recipe;
  uint64_t min_count;

  static Rewrite of(const Pack& pack, const Edit& edit);
};

void write_pack(const Rewrite& rewrite, const File& output, const Resources& resources, PackAccount& account,
                Notes& notes, const ProgressCallback& progress);

}  // namespace shardvec
