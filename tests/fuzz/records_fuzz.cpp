// Any bytes, in any format, give valid UTF-8 or an Error. The first two bytes pick the settings.
#include <array>
#include <cstdlib>

#include "corpus_tools/records/format.hpp"
#include "text/input/archive.hpp"
#include "text/input/encoding.hpp"

namespace {

using namespace shardvec;

constexpr size_t kMostBytes = 1 << 20;

void read_records(StreamPointer stream, const ReadSettings& settings) {
  Notes notes;
  Fields fields(settings);
  OpenedText opened = open_text(std::move(stream), "input", settings, fields, notes);
  std::string text;
  for (std::string_view piece; text.size() < kMostBytes && !(piece = opened.stream->peek_some()).empty();) {
    text.append(piece);
    opened.stream->skip(piece.size());
  }
  const size_t cut = text.empty() ? 0 : opened.format.whole_records(text);
  if (cut > text.size()) std::abort();
  Chunk chunk;
  chunk.format = std::move(opened.format);
  Documents documents(settings, notes);
  for (const std::string& part : {text.substr(0, cut), text.substr(cut)}) {
    chunk.text = part;
    std::string& extracted = documents.extract(chunk);
    std::string checked = extracted;
    std::erase(checked, '\0');  // JSON may escape one
    if (blank_stray_bytes(checked).count > 0) std::abort();
    if (const size_t last = extracted.find_last_not_of('\n'); last != std::string::npos) documents.place_of_text(last);
    chunk.ends_file = true;
  }
  fields.check_seen(notes, true);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) return 0;
  ReadSettings settings;
  settings.format = static_cast<InputFormat>(data[0] % 8);
  settings.skip_bad = (data[1] & 1) != 0;
  settings.join_lines = (data[1] & 2) != 0;
  settings.no_quotes = (data[1] & 4) != 0;
  settings.word_rows = data[0] >= 224;
  settings.no_header = (data[1] & 24) == 24;
  if (settings.no_header || (data[1] & 32) != 0) settings.text_fields = {"text", "a.b", "2"};
  if ((data[1] & 192) == 192) settings.filters = {"id!=1", "id<9", "day>=2020-02"};
  try {
    StreamPointer stream = decompress(memory_stream("input", {reinterpret_cast<const char*>(data) + 2, size - 2}));
    if (!is_archive(*stream)) {
      read_records(std::move(stream), settings);
      return 0;
    }
    for (Archive archive(std::move(stream)); archive.next();) read_records(archive.open_member(), settings);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
