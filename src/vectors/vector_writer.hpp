// Writes vector files. Construct the writer before long work, since that is when a bad path is found.
#pragma once

#include <optional>

#include "core/hooks.hpp"
#include "files/atomic_file.hpp"
#include "vectors/vector_format.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

class VectorWriter {
 public:
  // What another tool's format cannot hold goes in a companion, unless the path is a stream.
  VectorWriter(const Path& path, VectorFormat format, bool has_companion = true);

  VectorFormat format() const { return format_; }
  void require_room(uint64_t bytes) const { file_.require_room(bytes); }
  // Commits too, so call it once. Refuses NaN and infinity before it writes anything. A word that the format cannot
  // hold is respelt, with a warning.
  void write(const Vectors& vectors, unsigned threads, const Hooks& hooks = {});

  bool has_missing_rows = false;  // which are NaN on purpose

 private:
  void write_rows(const Vocabulary& words, const Matrix& matrix, unsigned threads, const Hooks& hooks) const;

  VectorFormat format_;
  AtomicFile file_;
  std::optional<AtomicFile> word_list_;
  Path companion_path_;
  std::optional<AtomicFile> companion_;
};

// `word count` lines and `word class` lines, with words spelt as in the text format. Both commit.
void write_counts(AtomicFile& file, const Vocabulary& words);
void write_classes(AtomicFile& file, const Vocabulary& words, std::span<const uint32_t> classes);

// Each word's own row is chosen so that fastText's mean of it and its n-grams is the word's vector.
void write_fasttext(const AtomicFile& file, const Vocabulary& words, const Vectors& vectors, const Hooks& hooks);

}  // namespace shardvec
