#include "spelling.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>

#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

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
