// What the commands on vectors read, with a warning for whatever is dropped, repaired or unknown.
#pragma once

#include <unordered_set>

#include "core/json_fwd.hpp"
#include "vectors/vector_reader.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec::cli {

// For a command that reads many files in turn. Opens nothing, since a pipe can be opened only once.
void require_readable(const std::string& path);

Vectors read_vector_file(const std::string& path, unsigned threads, uint32_t limit = UINT32_MAX);
// The same, with rows of length 1.
Vectors read_unit_vectors(const std::string& path, unsigned threads, uint32_t limit = UINT32_MAX);

AnalogySet read_analogies(const std::string& path);
PairSet read_pairs(const std::string& path, PairScores scores);
// Refuses an empty list.
std::vector<std::string> read_words(const std::string& path);

// Finds words as people type them. Borrows the vocabulary.
class WordFinder {
 public:
  WordFinder(const Vocabulary& words, std::string file_name)
      : words_(words), index_(words), file_name_(std::move(file_name)) {}

  // Notes an unknown word, once.
  std::optional<uint32_t> find(const std::string& typed);
  // Warns of the unknown words and forgets them. Returns them as [{"word", "suggestion"}].
  Json report_unknown();

 private:
  std::optional<std::string> suggest(const std::string& typed) const;

  const Vocabulary& words_;
  WordIndex index_;
  std::string file_name_;
  std::vector<std::string> unknown_;
  std::unordered_set<std::string> noted_;
};

}  // namespace shardvec::cli
