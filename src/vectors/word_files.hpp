// Lists of words, queries and evaluation sets, read from files as users have them. Each refuses an empty one, and
// warns of lines that it skips.
#pragma once

#include "core/hooks.hpp"
#include "vectors/word_sets.hpp"

namespace shardvec {

// One a line, or the column of words in a .csv or .tsv file.
std::vector<std::string> read_words(const std::string& path);
// Two words for each pair, and three for each analogy, one after another.
std::vector<std::string> read_pair_words(const std::string& path, const Hooks& hooks);
std::vector<std::string> read_analogy_words(const std::string& path);

// A file, or the .txt files of a folder or an archive.
AnalogySet read_analogies(const std::string& path, const Hooks& hooks);
PairSet read_similarities(const std::string& path, std::string_view score_column, const Hooks& hooks);

// A README or a licence, which comes in an archive beside the data.
bool is_read_me(std::string_view path);

}  // namespace shardvec
