#include "corpus_tools/records/chunk_reader.hpp"

#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {

ChunkReader::ChunkReader(std::span<const std::string> inputs, const ReadSettings& settings, const File* output,
                         unsigned threads)
    : settings_(settings), fields_(settings), sources_(inputs, settings, notes_, output, threads) {
  check_encoding(settings.encoding);
}

bool ChunkReader::open_next_file() {
  notes_.enter_chunk(chunks_);
  while (std::optional<Source> source = sources_.next()) {
    try {
      OpenedText text = open_text(std::move(source->stream), source->path, settings_, fields_, notes_);
      stream_ = std::move(text.stream);
      format_ = std::move(text.format);
      line_ = text.first_line;
      ++files_;
      return true;
    } catch (const Unreadable& error) {
      if (source->was_named && !settings_.skip_bad) throw;
      notes_.add(Note::unreadable_file, 1, [&] { return error.what(); });
    }
  }
  return false;
}

bool ChunkReader::next(Chunk& chunk) {
  if (!stream_ && !open_next_file()) return false;
  chunk.index = chunks_++;
  chunk.name = stream_->name();
  chunk.format = format_;
  chunk.first_line = line_;
  std::string& text = chunk.text;
  // Resizing rather than clearing spares zeroing what is about to be overwritten.
  size_t size = unfinished_.size();
  text.resize(std::max(text.size(), size));
  unfinished_.copy(text.data(), size);
  size_t whole = 0;
  do {
    if (size > std::max<uint64_t>(settings_.max_record_bytes, 2 * kChunkBytes)) {
      fail_large_record(fmt::format("{}:{}", chunk.name, line_), settings_.max_record_bytes);
    }
    const size_t wanted = std::max(kChunkBytes, size / 2);
    text.resize(size + wanted);
    const size_t got = stream_->read(std::span(text).subspan(size));
    text.resize(size += got);
    text_bytes_ += got;
    chunk.ends_file = got < wanted;
    whole = chunk.ends_file ? size : format_->whole_records(text);
  } while (whole == 0 && !chunk.ends_file);
  unfinished_.assign(text, whole);
  text.resize(whole);
  line_ += count_lines(text);
  if (chunk.ends_file) stream_.reset();
  return true;
}

void ChunkReader::finish(PackAccount& account, Notes& notes) const {
  account.files = files_;
  account.text_bytes = text_bytes_;
  notes.merge(notes_);
  fields_.check_seen(notes);
}

}  // namespace shardvec
