// What packing files and packing a caller's documents have in common.
#pragma once

#include "corpus_tools/counting/word_counter.hpp"
#include "corpus_tools/recipe.hpp"
#include "corpus_tools/records/documents.hpp"
#include "corpus_tools/tokenizer.hpp"

namespace shardvec {

// With the tokenizer's language in its usual spelling, and its abbreviations read. Throws a UsageError if its settings
// contradict each other.
PackSettings prepare_tokenizer(PackSettings settings, Notes& notes);

// One thread's way from a chunk to its tokens.
class ChunkTokenizer {
 public:
  ChunkTokenizer(const PackSettings& settings, Tokenizer::Sink sink)
      : documents_(settings.read, notes_, settings.tokenizer.kind == TokenizerKind::words),
        tokenizer_(settings.tokenizer, std::move(sink), [this](Note note, uint64_t count, size_t offset) {
          notes_.add(note, count, [&] { return documents_.place_of_text(offset); });
        }) {}

  void tokenize(Chunk& chunk) {
    notes_.enter_chunk(chunk.index);
    tokenizer_.tokenize(documents_.extract(chunk));
  }

  Notes& notes() { return notes_; }

 private:
  Notes notes_;
  Documents documents_;
  Tokenizer tokenizer_;
};

// Ranks the words, applies --dedup and --min-count, writes the pack, and completes the account but for its time.
void write_counted(std::unique_ptr<WordCounter> counter, const std::string& name, const Origin& origin,
                   const File& output, const PackSettings& settings, PackAccount& account, Notes& notes,
                   const ProgressCallback& progress);

}  // namespace shardvec
