#include "vectors/word_files.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"
#include "fields.hpp"

namespace shardvec {
namespace {

std::string shown_name(const std::string& path) { return path == "-" ? "standard input" : path; }

void warn_of_malformed(std::string_view name, std::span<const size_t> lines, std::string_view expected,
                       const Hooks& hooks) {
  if (lines.empty()) return;
  hooks.say(Level::warning, "{}: lines skipped because they are not {}: {}, first at line {}", name, expected,
            format_count(lines.size()), lines.front());
}

// Of the files in an archive or a folder.
bool may_hold_words(std::string_view member) {
  return ending_in({".txt", ".csv", ".tsv"})(member) && !is_read_me(member);
}

}  // namespace

std::vector<std::string> read_words(const std::string& path) {
  const std::string_view separators = ending_in({".csv"})(path) ? "\t;," : ending_in({".tsv"})(path) ? "\t" : "";
  std::vector<std::string> words =
      separators.empty() ? read_word_list(path) : parse_word_column(read_text_file(path), separators);
  if (words.empty()) fail("{}: holds no word; write one word a line", shown_name(path));
  return words;
}

std::vector<std::string> read_pair_words(const std::string& path, const Hooks& hooks) {
  const PairSet set = parse_pairs(read_text_file(path, may_hold_words), path, PairScores::ignored);
  warn_of_malformed(path, set.malformed_lines, "two words", hooks);
  std::vector<std::string> words;
  for (const WordPair& pair : set.pairs) words.insert(words.end(), {pair.first, pair.second});
  return words;
}

std::vector<std::string> read_analogy_words(const std::string& path) {
  return parse_analogy_queries(read_text_file(path, may_hold_words), shown_name(path));
}

AnalogySet read_analogies(const std::string& path, const Hooks& hooks) {
  std::vector<NamedText> files = read_text_files(path, may_hold_words);
  std::ranges::sort(files, {}, &NamedText::path);
  AnalogySet set;
  set.name = path;
  for (const NamedText& file : files) {
    const size_t earlier = set.malformed_lines.size();
    add_analogies(set, file.text, file.name == path || path == "-" ? path : file.path);
    warn_of_malformed(file.name, std::span(set.malformed_lines).subspan(earlier), "four words, or a pair as in BATS",
                      hooks);
  }
  if (set.questions.empty()) fail("{}: holds no analogy; write four words a line, as in `man king woman queen`", path);
  return set;
}

PairSet read_similarities(const std::string& path, std::string_view score_column, const Hooks& hooks) {
  PairSet set = parse_pairs(read_text_file(path, may_hold_words), path, PairScores::required, score_column);
  warn_of_malformed(path, set.malformed_lines, "two words and a score", hooks);
  if (!set.doubt.empty()) hooks.say(Level::warning, "{}: {}", path, set.doubt);
  return set;
}

bool is_read_me(std::string_view path) {
  const std::string name = ascii_lower(Path(path).filename().string());
  return name.starts_with("readme") || name.starts_with("licen") || name.starts_with("copying");
}

}  // namespace shardvec
