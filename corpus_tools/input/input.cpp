#include "corpus_tools/input.hpp"

#include "core/error.hpp"
#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {

std::unique_ptr<ByteSource> open_decompressed(const Path& path) { return decompress(open_stream(path)); }

std::string read_text_file(const Path& path) {
  const StreamPointer stream = unify_line_ends(decode(decompress(open_stream(path)), ""));
  std::string text;
  for (std::string_view piece; !(piece = stream->peek_some()).empty(); stream->skip(piece.size())) {
    if (piece.find('\0') != kNowhere) fail("{}: this is not a text file; save it as plain text", stream->name());
    text.append(piece);
  }
  repair_utf8(text);
  return text;
}

std::vector<std::string> read_word_list(const Path& path) {
  const std::string text = read_text_file(path);
  std::vector<std::string> words;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = trim(take_until(rest, '\n'));
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

}  // namespace shardvec
