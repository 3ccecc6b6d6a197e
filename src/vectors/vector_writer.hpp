// Writes vector files. Construct the writer before long work, since that is when a bad path is found.
#pragma once

#include <optional>

#include "core/atomic_file.hpp"
#include "vectors/fasttext_model.hpp"

namespace shardvec {

class VectorWriter {
 public:
  VectorWriter(const Path& path, VectorFormat format);

  VectorFormat format() const { return format_; }
  void require_room(uint64_t bytes) const { file_.require_room(bytes); }
  // Writes one row for each word, and commits. Call it once. Refuses NaN and infinity before it writes anything.
  // A word that the format cannot hold is respelt, with a warning. Only fastText's holds the last two.
  void write(const Vocabulary& given, const Matrix& matrix, unsigned threads, const Hooks& hooks = {},
             const Subwords* subwords = nullptr, const TrainingFacts& facts = {});

  bool has_missing_rows = false;  // which are NaN on purpose

 private:
  VectorFormat format_;
  AtomicFile file_;
  std::optional<AtomicFile> word_list_;
};

// `word count` lines and `word class` lines, with words spelt as in the text format. Both commit.
void write_counts(AtomicFile& file, const Vocabulary& words);
void write_classes(AtomicFile& file, const Vocabulary& words, std::span<const uint32_t> classes);

}  // namespace shardvec
