#include "corpus_tools/records/part_reader.hpp"

#include "text/strings.hpp"

namespace shardvec {

bool PartReader::start() {
  if (!part_.member) {
    sources_.emplace(*part_.file, part_.meter, filter_, notes_);
    return true;
  }
  auto& [archive, members_passed] = part_.cursor;
  if (!archive) archive = std::make_unique<Archive>(open_stream(part_.file->path, part_.meter));
  for (; members_passed <= *part_.member; ++members_passed) {
    if (!archive->next()) return false;
  }
  sources_.emplace(*part_.file, *archive, filter_, notes_);
  return true;
}

void PartReader::open_text_of(Source source) {
  try {
    OpenedText text = open_text(std::move(source.stream), source.path, settings_, fields_, notes_);
    stream_ = std::move(text.stream);
    format_ = std::move(text.format);
    line_ = text.first_line;
    ++files_;
  } catch (const Unreadable& error) {
    if (source.was_named && !settings_.skip_bad) throw;
    notes_.add(Note::unreadable_file, 1, [&] { return error.what(); });
  }
}

PartReader::Outcome PartReader::read(Chunk& chunk, uint64_t memory) {
  notes_.enter_chunk(chunk.index);
  if (!sources_ && !start()) return Outcome::no_such_member;
  Sources& sources = sources_.value();
  while (!stream_) {
    if (!is_waiting_ && !sources.find_next()) return Outcome::end;
    is_waiting_ = sources.memory() > memory;
    if (is_waiting_) return Outcome::needs_memory;
    if (std::optional<Source> source = sources.open_found()) open_text_of(std::move(*source));
  }
  cut(chunk);
  return Outcome::chunk;
}

void PartReader::cut(Chunk& chunk) {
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
}

void PartReader::finish(PackAccount& account, Notes& notes) const {
  account.files += files_;
  account.text_bytes += text_bytes_;
  notes.merge(notes_);
}

}  // namespace shardvec
