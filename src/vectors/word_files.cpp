#include "vectors/word_files.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"
#include "fields.hpp"

namespace shardvec {
namespace {

std::string shown_name(const std::string& path) { return path == "-" ? "standard input" : path; }

template <class Set>
Set warn_of_malformed(Set set, std::string_view expected, const Hooks& hooks) {
  if (const std::vector<size_t>& lines = set.malformed_lines; !lines.empty()) {
    hooks.say(Level::warning, "{}: lines skipped because they are not {}: {}, first at line {}", set.name, expected,
              format_count(lines.size()), lines.front());
  }
  return set;
}

}  // namespace

std::vector<std::string> read_words(const std::string& path) {
  std::vector<std::string> words = read_word_list(path);
  if (words.empty()) fail("{}: holds no word; write one word a line", shown_name(path));
  return words;
}

std::vector<std::string> read_pair_words(const std::string& path, const Hooks& hooks) {
  const PairSet set =
      warn_of_malformed(parse_pairs(read_text_file(path), path, PairScores::ignored), "two words", hooks);
  std::vector<std::string> words;
  for (const WordPair& pair : set.pairs) words.insert(words.end(), {pair.first, pair.second});
  return words;
}

// A benchmark's section lines and expected answers are passed over, so that one can be given as it is.
std::vector<std::string> read_analogy_words(const std::string& path) {
  const std::string text = read_text_file(path);
  std::vector<std::string> queries;
  std::string_view rest = text;
  for (size_t number = 1; !rest.empty(); ++number) {
    const std::vector<std::string> words = split_words(take_line(rest));
    if (words.empty() || words[0] == ":" || words[0] == "#") continue;
    if (words.size() != 3 && words.size() != 4) {
      fail("{}: line {} is not three words; write them as in `man king woman`", shown_name(path), number);
    }
    queries.insert(queries.end(), words.begin(), words.begin() + 3);
  }
  if (queries.empty()) fail("{}: holds no query; write three words a line, as in `man king woman`", shown_name(path));
  return queries;
}

AnalogySet read_analogies(const std::string& path, const Hooks& hooks) {
  return warn_of_malformed(parse_analogies(read_text_file(path), path), "four words", hooks);
}

PairSet read_similarities(const std::string& path, const Hooks& hooks) {
  return warn_of_malformed(parse_pairs(read_text_file(path), path, PairScores::required), "two words and a score",
                           hooks);
}

}  // namespace shardvec
