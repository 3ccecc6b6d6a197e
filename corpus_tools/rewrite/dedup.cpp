// Sentences are compared by a 128-bit hash. If the hashes do not fit in memory, the pack is scanned once for each share
// of them.
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"

namespace shardvec {
namespace {

using Hash = XXH128_hash_t;

class HashSet {
 public:
  static uint64_t bytes_for(uint64_t hashes) { return (hashes + hashes / 2 + 1024) * sizeof(Hash); }

  explicit HashSet(uint64_t hashes)
      : buffer_(bytes_for(hashes)), slots_(reinterpret_cast<Hash*>(buffer_.data()), buffer_.size() / sizeof(Hash)) {}

  void prefetch(Hash hash) const { __builtin_prefetch(&slots_[hash.low64 % slots_.size()]); }

  bool insert(Hash hash) {
    hash.high64 |= 1;  // zero marks a free slot
    for (size_t index = hash.low64 % slots_.size();; index = index + 1 == slots_.size() ? 0 : index + 1) {
      Hash& slot = slots_[index];
      if (slot.high64 == hash.high64 && slot.low64 == hash.low64) return false;
      if (slot.high64 != 0) continue;
      if (++size_ == slots_.size()) fail("too many sentences share a hash; raise ⟦memory⟧");
      slot = hash;
      return true;
    }
  }

 private:
  PageBuffer buffer_;
  std::span<Hash> slots_;
  size_t size_ = 0;
};

struct HashedBlock {
  std::vector<Hash> sentences;
  // Of a sentence that goes on into the next block. Such a sentence starts its first block, so equal ones divide alike.
  std::optional<Hash> unfinished;
};

void hash_block(std::span<const Symbol> symbols, HashedBlock& block) {
  block.sentences.clear();
  block.unfinished.reset();
  size_t start = 0;
  const auto hash_to = [&](size_t end) { return XXH3_128bits(symbols.data() + start, (end - start) * sizeof(Symbol)); };
  for (size_t at = 0; at < symbols.size(); ++at) {
    if (symbols[at] >= kFirstWord) continue;
    block.sentences.push_back(hash_to(at));
    start = at + 1;
  }
  if (start < symbols.size()) block.unfinished = hash_to(symbols.size());
}

Hash chained(const std::optional<Hash>& before, Hash hash) {
  if (!before) return hash;
  const std::array both = {*before, hash};
  return XXH3_128bits(both.data(), sizeof both);
}

// Marks the sentences of one share whose hash has come before.
void mark_repeats(BlockScanner& scanner, uint64_t share, uint64_t shares, std::vector<bool>& is_repeat,
                  const ProgressCallback& progress) {
  HashSet seen(is_repeat.size() / shares);
  std::vector<HashedBlock> blocks(scanner.batch_size());
  uint64_t sentence = 0;
  std::optional<Hash> unfinished;
  const auto mark = [&](size_t slots) {
    constexpr size_t kAhead = 16;
    for (HashedBlock& block : std::span(blocks).first(slots)) {
      std::vector<Hash>& hashes = block.sentences;
      if (!hashes.empty()) hashes[0] = chained(std::exchange(unfinished, std::nullopt), hashes[0]);
      if (block.unfinished) unfinished = chained(unfinished, *block.unfinished);
      for (size_t at = 0; at < hashes.size(); ++at, ++sentence) {
        if (at + kAhead < hashes.size()) seen.prefetch(hashes[at + kAhead]);
        if ((hashes[at].high64 >> 1) % shares == share && !seen.insert(hashes[at])) is_repeat[sentence] = true;
      }
    }
    return true;
  };
  const auto hash = [&](size_t block, size_t slot) { hash_block(scanner.read(block), blocks[slot]); };
  scanner.scan(fmt::format("finding repeats {}/{}", share + 1, shares), progress, hash, mark);
}

std::vector<bool> find_repeats(const Pack& pack, PackRun& run) {
  std::vector<bool> is_repeat(pack.totals().sentences + 1);
  const uint64_t shares = divide_up(HashSet::bytes_for(pack.totals().sentences), run.resources.table_bytes);
  BlockScanner scanner(pack, run.resources.threads);
  for (uint64_t share = 0; share < shares; ++share) mark_repeats(scanner, share, shares, is_repeat, run.progress);
  run.notes.add("repeated_sentences", std::count(is_repeat.begin(), is_repeat.end(), true), [&] {
    return fmt::format("sentence {}", std::find(is_repeat.begin(), is_repeat.end(), true) - is_repeat.begin() + 1);
  });
  return is_repeat;
}

}  // namespace

void write_without_repeats(const Pack& pack, PackRun& run) {
  const std::vector<bool> is_repeat = find_repeats(pack, run);
  std::vector<uint64_t> first_sentence = {0};  // of each block
  for (const BlockInfo& block : pack.blocks())
    first_sentence.push_back(first_sentence.back() + block.symbols - block.tokens);
  Rewrite rewrite = Rewrite::of(pack);
  rewrite.min_count = run.settings.min_count;
  rewrite.recipe.dedup = true;
  rewrite.edit = [&](size_t block, BlockScanner& scanner, std::vector<Symbol>& symbols) {
    symbols.clear();
    uint64_t sentence = first_sentence[block];
    for (const Symbol symbol : scanner.read(block)) {
      if (symbol < kFirstWord || !is_repeat[sentence]) symbols.push_back(symbol);
      if (symbol < kFirstWord) ++sentence;
    }
  };
  write_pack(std::move(rewrite), run.output, run);
}

}  // namespace shardvec
