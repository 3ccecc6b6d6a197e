// Analogy questions and word pairs, read as they are published. Each reader refuses an empty set, and warns of lines
// that it skips.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/hooks.hpp"
#include "text/tables/sheet.hpp"

namespace shardvec {

struct AnalogyQuestion {
  std::array<std::string, 4> words;  // a is to b as c is to the fourth
  size_t section = 0;
  // Places in the set's alternatives. Those of b are never taken as an answer.
  size_t other_b = 0;
  size_t other_answers = 0;
};

struct AnalogySet {
  std::string name;
  std::vector<std::string> sections;
  std::vector<AnalogyQuestion> questions;
  std::vector<std::vector<std::string>> alternatives = {{}};  // the first is empty
  std::vector<size_t> malformed_lines;                        // counted from 1
};

// A file, or the .txt files of a folder or an archive. ": name" opens a section, and every other line is four words.
// Or, as in BATS, each line is a word and its answers with / between them, and every two lines make a question.
AnalogySet read_analogies(const std::string& path, const std::string& encoding, const Hooks& hooks);
// The first three words of each line, one query after another. Refuses a line that has neither three nor four.
std::vector<std::string> read_analogy_words(const std::string& path, const std::string& encoding, const Hooks& hooks);

struct WordPair {
  std::string first;
  std::string second;
  double score = 0;
};

struct PairSet {
  std::string name;
  std::vector<WordPair> pairs;
  std::vector<size_t> malformed_lines;
};

// Two words and a score a line. The score's column is a heading, a number from 1, or empty to have it found.
PairSet read_similarities(const std::string& path, const std::string& score_column, const std::string& encoding,
                          const Hooks& hooks);
// Two words for each pair, one pair after another. Refuses a line that is no pair.
std::vector<std::string> read_pair_words(const std::string& path, const std::string& encoding, const Hooks& hooks);

}  // namespace shardvec
