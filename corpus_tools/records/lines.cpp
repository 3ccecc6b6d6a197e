// Plain text: a document is a line, or with --join-lines a paragraph. Neither has a limit on its length.
#include "corpus/symbols.hpp"
#include "corpus_tools/records/format.hpp"
#include "text/spelling/unicode.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// For text with no ASCII space, such as Chinese on one line. If nothing better is found the cut is inside a token, but
// so far inside that both halves are too long and neither is kept.
size_t cut_unspaced(std::string_view text) {
  constexpr size_t kMargin = 2 * kMaxWordBytes;
  if (text.size() < 4 * kMargin) return 0;
  size_t at = text.size() / 2;
  while (at < text.size() - kMargin) {
    const char32_t code_point = next_code_point(text, at);
    if (is_separator(code_point) || classify(code_point) == CharClass::terminal) break;
  }
  return at;
}

size_t cut_lines(std::string_view text) {
  const size_t last = text.rfind('\n');
  return last != kNowhere ? last + 1 : cut_at_space(text);
}

size_t cut_paragraphs(std::string_view text) {
  // A word that a soft hyphen has wrapped must stay in one chunk.
  size_t cut = cut_at_space(text);
  while (cut > 0 && is_blank(text[cut - 1]) && trim(text.substr(0, cut)).ends_with(kSoftHyphen.back())) {
    cut = cut_at_space(text.substr(0, cut));
  }
  return cut;
}

void extract_paragraphs(std::string_view text, Documents& documents) {
  documents.begin(text.substr(0, 0));
  // The chunk may start and end in the middle of a line, so only a line between two line ends can be blank.
  for (bool first = true; !text.empty(); first = false) {
    const bool is_whole = !first && text.find('\n') != kNowhere;
    const std::string_view line = take_until(text, '\n');
    if (!trim(line).empty()) {
      documents.add(line);
    } else if (is_whole) {
      documents.end(false);
      documents.begin(text.substr(0, 0));
    }
  }
}

}  // namespace

size_t cut_at_space(std::string_view text) {
  size_t at = text.size();
  while (at > 0 && is_blank(text[at - 1])) --at;
  if (at == 0) return text.size();
  while (at > 0 && (!is_blank(text[at - 1]) || text[at - 1] == '\x1b')) --at;
  if (at > 0) return at;
  return is_blank(text.back()) ? trim(text).size() : cut_unspaced(text);
}

RecordFormat line_format(bool join_lines) {
  if (join_lines) return {cut_paragraphs, extract_paragraphs};
  const auto extract = [](std::string_view, Documents& documents) { documents.use_chunk_as_it_is(); };
  return {.whole_records = cut_lines, .extract = extract, .is_cut_at_lines = true};
}

}  // namespace shardvec
