#include "cli/vectors/inputs.hpp"

#include <unistd.h>

#include <cerrno>

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"
#include "corpus_tools/normalize.hpp"
#include "job/load_vectors.hpp"

namespace shardvec::cli {
namespace {

// A suggestion costs a pass over the vocabulary, and a long list of warnings goes unread.
constexpr size_t kUnknownWordsExplained = 20;

void warn_of_malformed(const std::string& path, const std::vector<size_t>& lines, std::string_view expected) {
  if (lines.empty()) return;
  log(Level::warning, "{}: lines skipped because they are not {}: {}, first at line {}", path, expected,
      format_count(lines.size()), lines.front());
}

}  // namespace

void require_readable(const std::string& path) {
  if (path != "-" && ::access(path.c_str(), R_OK) != 0) fail_system(path, "read it", errno);
}

Vectors read_vector_file(const std::string& path, unsigned threads, uint32_t limit) {
  ReadNotes notes;
  Vectors vectors = load_vectors(path, {.limit = limit, .threads = threads}, &notes);
  log(Level::detail, "{}: {} words of {} dimensions", path, format_count(vectors.words.size()), vectors.matrix.dim());
  if (notes.repeated_words > 0) {
    log(Level::warning, "{}: rows dropped because an earlier row has the same word: {}", path,
        format_count(notes.repeated_words));
  }
  if (notes.repaired_words > 0) {
    log(Level::warning, "{}: words respelt because they hold spaces or bytes that are not UTF-8: {}", path,
        format_count(notes.repaired_words));
  }
  return vectors;
}

Vectors read_unit_vectors(const std::string& path, unsigned threads, uint32_t limit) {
  Vectors vectors = read_vector_file(path, threads, limit);
  normalize_rows(vectors.matrix, threads);
  return vectors;
}

AnalogySet read_analogies(const std::string& path) {
  AnalogySet set = parse_analogies(read_text_file(path), path);
  warn_of_malformed(path, set.malformed_lines, "four words");
  return set;
}

PairSet read_pairs(const std::string& path, PairScores scores) {
  PairSet set = parse_pairs(read_text_file(path), path, scores);
  warn_of_malformed(path, set.malformed_lines, scores == PairScores::required ? "two words and a score" : "two words");
  return set;
}

std::vector<std::string> read_words(const std::string& path) {
  std::vector<std::string> words = read_word_list(path);
  if (words.empty()) fail("{}: holds no word; write one word a line", path == "-" ? "standard input" : path);
  return words;
}

std::optional<uint32_t> WordFinder::find(const std::string& typed) {
  if (const std::optional<uint32_t> row = index_.find(typed)) return row;
  for (const std::string& spelling : spellings_to_try(typed)) {
    if (const std::optional<uint32_t> row = index_.find(spelling)) return row;
  }
  if (noted_.insert(typed).second) unknown_.push_back(typed);
  return std::nullopt;
}

std::optional<std::string> WordFinder::suggest(const std::string& typed) const {
  const std::string wanted = spellings_to_try(typed).back();
  // Two edits turn any short word into any other. The first of the closest is the most frequent.
  size_t to_beat = wanted.size() <= 4 ? 2 : 3;
  std::optional<std::string> nearest;
  for (uint32_t row = 0; row < words_.size() && to_beat > 1; ++row) {
    const std::string_view word = words_.word(row);
    if (word.size() + to_beat <= wanted.size() || wanted.size() + to_beat <= word.size()) continue;
    if (const size_t distance = edit_distance(wanted, word); distance < to_beat) {
      to_beat = distance;
      nearest = word;
    }
  }
  return nearest;
}

Json WordFinder::report_unknown() {
  Json report = Json::array();
  for (const std::string& word : unknown_) {
    const bool explain = report.size() < kUnknownWordsExplained;
    const std::optional<std::string> suggestion = explain ? suggest(word) : std::nullopt;
    report.push_back({{"word", word}, {"suggestion", suggestion ? Json(*suggestion) : Json()}});
    if (!explain) continue;
    log(Level::warning, "'{}' is not in {}{}", word, file_name_,
        suggestion ? fmt::format("; did you mean '{}'?", *suggestion) : "");
  }
  if (report.size() > kUnknownWordsExplained) {
    log(Level::warning, "{} words in all are not in {}; --json lists them", format_count(report.size()), file_name_);
  }
  unknown_.clear();
  noted_.clear();
  return report;
}

}  // namespace shardvec::cli
