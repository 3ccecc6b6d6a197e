// Analogy questions, word pairs and word lists, parsed from text as they are published. `name` is for messages.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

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

// Adds a file's questions, if it has any. ": name" opens a section, and every other line is four words. Or, as in BATS,
// each line is a word and its answers with / between them, and every two lines make a question.
void add_analogies(AnalogySet& set, std::string_view text, std::string_view name);
// The first three words of each line, one query after another. Throws at a line that has neither three nor four.
std::vector<std::string> parse_analogy_queries(std::string_view text, std::string_view name);

struct WordPair {
  std::string first;
  std::string second;
  double score = 0;
};

struct PairSet {
  std::string name;
  std::vector<WordPair> pairs;
  std::vector<size_t> malformed_lines;
  std::string doubt = {};  // of the column taken for the scores, if others would have done as well
};

enum class PairScores { required, ignored };

// Two words a line, with tabs, commas, semicolons or spaces, and a header or none. The score's column is a heading, a
// number from 1, or empty to have it found. Throws if there is no pair.
PairSet parse_pairs(std::string_view text, std::string_view name, PairScores scores,
                    std::string_view score_column = {});

// The column of words in a table that a spreadsheet saved.
std::vector<std::string> parse_word_column(std::string_view text, std::string_view separators);

}  // namespace shardvec
