// Analogy questions and word pairs, parsed from text as they are published. `name` is for messages.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace shardvec {

struct AnalogyQuestion {
  std::array<std::string, 4> words;  // a is to b as c is to the fourth
  size_t section = 0;
};

struct AnalogySet {
  std::string name;
  std::vector<std::string> sections;
  std::vector<AnalogyQuestion> questions;
  std::vector<size_t> malformed_lines;  // counted from 1
};

// ": name" opens a section, and every other line is four words. Throws if there is no question.
AnalogySet parse_analogies(std::string_view text, std::string_view name);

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

enum class PairScores { required, ignored };

// Two words a line, with tabs, commas, semicolons or spaces, and a header or none. The score is the first numeric
// column after them. Throws if there is no pair.
PairSet parse_pairs(std::string_view text, std::string_view name, PairScores scores);

// The runs of characters between spaces and tabs.
std::vector<std::string> split_words(std::string_view line);

}  // namespace shardvec
