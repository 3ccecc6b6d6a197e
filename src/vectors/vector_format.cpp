#include "vectors/vector_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "files/streams.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

std::string ending_of(const Path& path) { return ascii_lower(path.extension().string()); }

Path without_codec(Path path) {
  return is_among(ending_of(path), {".gz", ".bz2", ".xz", ".zst", ".lz4"}) ? path.replace_extension() : path;
}

constexpr std::string_view kWhiteSpace = " \t\r\n";

bool is_sound(std::string_view word, bool holds_spaces, bool keeps_bytes) {
  if (word.empty() || word.front() == ' ' || word.back() == ' ') return false;
  for (size_t size = 0; !word.empty(); word.remove_prefix(size)) {
    size = keeps_bytes ? 1 : character_size(word);
    if (size == 0 || (word[0] == ' ' ? !holds_spaces : is_gap(word[0]) || word[0] == '\n')) return false;
  }
  return true;
}

std::string mended(std::string_view word, bool joins) {
  if (joins) {
    word.remove_prefix(word.find_first_not_of(kWhiteSpace));
    word = word.substr(0, word.find_last_not_of(kWhiteSpace) + 1);
  }
  std::string spelling = word.empty() ? "<empty>" : "";
  while (!word.empty()) {
    const size_t size = character_size(word);
    const bool is_white = kWhiteSpace.find(word[0]) != kNowhere;
    if (size == 0 || (is_white && !joins)) {
      spelling += fmt::format("\\x{:02x}", static_cast<unsigned char>(word[0]));
    } else {
      spelling += is_white ? "_" : word.substr(0, size);
    }
    word.remove_prefix(std::max<size_t>(size, 1));
  }
  return spelling;
}

// What JavaScript's trim leaves nothing of. The word must be valid UTF-8.
bool is_all_white(std::string_view word) {
  constexpr std::string_view kTrimmed =
      " \t\v\f\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u2028\u2029\u202F\u205F"
      "\u3000\uFEFF";
  for (size_t size = 0; !word.empty(); word.remove_prefix(size)) {
    size = character_size(word);
    if (size == 0 || kTrimmed.find(word.substr(0, size)) == kNowhere) return false;
  }
  return true;
}

}  // namespace

const std::vector<std::string>& vector_format_names() {
  static const std::vector<std::string> names = {"binary", "text",      "glove",    "npy",
                                                 "csv",    "projector", "fasttext", "svv"};
  return names;
}

VectorFormat vector_format_for(const Path& path, std::optional<VectorFormat> chosen) {
  const std::string ending = ending_of(path);
  // Such endings as .bin and .txt go on any layout.
  if (chosen && is_among(ending, {".npy", ".csv", ".svv"}) && chosen != vector_format_for(path)) {
    fail<UsageError>("{}: ⟦format⟧ {} does not write a {} file; give it another ending", path.string(),
                     vector_format_names()[static_cast<size_t>(*chosen)], ending);
  }
  if (chosen) return *chosen;
  if (ending == ".vec" || ending == ".txt" || path == "-" || path == "/dev/stdout") return VectorFormat::text;
  if (ending == ".svv") return VectorFormat::svv;
  if (ending == ".glove") return VectorFormat::glove;
  if (ending == ".npy") return VectorFormat::npy;
  if (ending == ".csv") return VectorFormat::csv;
  if (ending == ".tsv") return VectorFormat::projector;
  // These are common on word2vec's own files too, so --format may overrule them.
  if (is_among(ending, {".kv", ".model", ".wordvectors", ".gensim", ".json", ".jsonl", ".pt", ".mat", ".db", ".ftz"})) {
    fail<UsageError>(
        "{}: '{}' names a format that shardvec does not write; end the name in .svv, .bin, .vec, .txt, .glove, .npy, "
        ".csv or .tsv, or give ⟦format⟧",
        path.string(), ending);
  }
  return VectorFormat::binary;
}

Path word_list_path(const Path& path, VectorFormat format) {
  return without_codec(path).replace_extension(format == VectorFormat::npy ? ".words.txt" : ".metadata.tsv");
}

std::vector<std::string> with_word_lists(std::span<const std::string> inputs) {
  std::vector<std::string> all(inputs.begin(), inputs.end());
  for (const std::string& input : inputs) {
    const std::string ending = ending_of(without_codec(input));
    if (ending == ".npy") all.push_back(word_list_path(input, VectorFormat::npy));
    if (ending == ".tsv") all.push_back(word_list_path(input, VectorFormat::projector));
  }
  return all;
}

std::vector<Path> vector_file_paths(const Path& path, VectorFormat format) {
  if (path.extension() == kCompanionEnding)
    fail<UsageError>("{}: this ending is kept for the companions of vector files; choose another", path.string());
  if (format == VectorFormat::svv && is_stream(path))
    fail<UsageError>("{}: a model cannot go to a stream; name a file", path.string());
  if (format != VectorFormat::npy && format != VectorFormat::projector) return {path};
  if (is_stream(path)) {
    fail<UsageError>("{}: the {} format is two files, so it cannot go to a stream; name a file", path.string(),
                     vector_format_names()[static_cast<size_t>(format)]);
  }
  return {path, word_list_path(path, format)};
}

uint64_t estimate_vector_bytes(VectorFormat format, uint64_t rows, uint64_t dim, uint64_t letter_bytes,
                               uint64_t buckets) {
  constexpr uint64_t kHeader = 128;
  constexpr uint64_t kValueAsText = 13;
  if (format == VectorFormat::fasttext)
    return kHeader + letter_bytes + rows * 10 + (2 * rows + buckets) * dim * sizeof(float);
  if (format == VectorFormat::svv)
    return kHeader + letter_bytes + rows * (10 + Matrix::stride_for(dim) * sizeof(float));
  const bool raw = format == VectorFormat::binary || format == VectorFormat::npy;
  return kHeader + letter_bytes + rows * (raw ? 2 + dim * sizeof(float) : 3 + dim * kValueAsText);
}

Respelling respell_for_format(const Vocabulary& words, VectorFormat format, bool keeps_bytes) {
  const bool holds_spaces =
      format == VectorFormat::npy || format == VectorFormat::csv || format == VectorFormat::projector;
  Respelling result;
  for (uint32_t row = 0; row < words.size(); ++row)
    result.count += is_sound(words.word(row), holds_spaces, keeps_bytes) ? 0 : 1;
  if (result.count == 0) return result;

  const WordIndex index(words);
  std::unordered_map<std::string_view, std::string> spellings;
  std::unordered_set<std::string> taken;
  const auto claim = [&](const std::string& spelling) {
    return !index.find(spelling) && taken.insert(spelling).second;
  };
  for (uint32_t row = 0; row < words.size(); ++row) {
    const std::string_view word = words.word(row);
    if (is_sound(word, holds_spaces, keeps_bytes)) {
      result.words.add(word, words.count(row));
      continue;
    }
    std::string& spelling = spellings[word];
    if (spelling.empty()) {
      spelling = mended(word, word.find_first_not_of(kWhiteSpace) != kNowhere);
      if (!claim(spelling)) {
        spelling = mended(word, false);
        while (!claim(spelling)) spelling += fmt::format("#{}", row + 1);
      }
    }
    result.words.add(spelling, words.count(row));
  }
  return result;
}

// The Projector knows no quoting, and would show an apostrophe. A space in front does not show there, and stops a
// spreadsheet or a CSV reader from seeing a formula or an opening quote. It skips a blank line, which would shift every
// later label.
std::string projector_label(std::string_view word) {
  if (is_all_white(word)) return fmt::format(" [{}]", word);
  return fmt::format("{}{}", word.find_first_of("=+-@\"") == 0 ? " " : "", word);
}

Vocabulary listed_words(std::string_view text, VectorFormat format) {
  const bool is_metadata = format == VectorFormat::projector;
  // Metadata of several columns has a header, and one of a single column has none.
  if (std::string_view rest = text; is_metadata && trim_gaps(take_until(rest, '\n')).find('\t') != kNowhere)
    text = rest;
  Vocabulary words;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (trim_gaps(line).empty()) continue;
    if (is_metadata) line = take_until(line, '\t');
    if (is_metadata && line.starts_with(" [") && line.ends_with(']')) line = line.substr(2, line.size() - 3);
    words.add(trim_gaps(line));
  }
  return words;
}

}  // namespace shardvec
