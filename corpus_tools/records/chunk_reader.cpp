#include "corpus_tools/records/chunk_reader.hpp"

#include "text/input/codecs.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

// An index is the number of the part, from 1, and then that of the chunk within it.
constexpr unsigned kChunkNumberBits = 32;
// Among every thread's buffers.
constexpr uint64_t kOwnDecoderBytes = kBzip2Memory;
// Looking into a file holds up the other threads, and so must be rare.
constexpr uint64_t kLargeFileBytes = 16 << 20;

}  // namespace

void PartReader::open_text_of(Source source) {
  try {
    text_ = open_text(std::move(source.stream), source.path, settings_, fields_, notes_);
    // A short file has been read already, to tell its format.
    if (text_.lines && text_.lines->end - text_.lines->begin > kChunkBytes) ranges_.emplace(*text_.lines, part().meter);
    ++account_.files;
  } catch (const Unreadable& error) {
    if (source.was_named && !settings_.skip_bad) throw;
    notes_.add("unreadable_files", 1, [&] { return error.what(); });
  }
}

PartReader::Outcome PartReader::read(Chunk& chunk, std::optional<LineRange>& range, uint64_t memory) {
  const std::lock_guard lock(reading_);
  notes_.enter_chunk(chunk.index);
  while (!text_.stream) {
    if (!is_waiting_ && !sources_.find_next()) return Outcome::end;
    is_waiting_ = sources_.memory() > memory;
    if (is_waiting_) return Outcome::needs_memory;
    if (std::optional<Source> source = sources_.open_found()) open_text_of(std::move(*source));
  }
  chunk.name = text_.stream->name();
  chunk.format = text_.format;
  if (ranges_) {
    range = ranges_->cut(chunk, kChunkBytes, settings_.max_record_bytes);
  } else {
    cut_stream(chunk);
  }
  if (chunk.ends_file) {
    text_ = {};
    ranges_.reset();
  }
  return Outcome::chunk;
}

void PartReader::cut_stream(Chunk& chunk) {
  chunk.first_line = text_.first_line;
  std::string& text = chunk.text;
  // Resizing rather than clearing spares zeroing what is about to be overwritten.
  size_t size = unfinished_.size();
  text.resize(std::max(text.size(), size));
  unfinished_.copy(text.data(), size);
  size_t whole = 0;
  do {
    if (size > std::max<uint64_t>(settings_.max_record_bytes, 2 * kChunkBytes)) {
      fail_large_record(fmt::format("{}:{}", chunk.name, text_.first_line), settings_.max_record_bytes);
    }
    const size_t wanted = std::max(kChunkBytes, size / 2);
    text.resize(size + wanted);
    const size_t got = text_.stream->read(std::span(text).subspan(size));
    text.resize(size += got);
    account_.text_bytes += got;
    chunk.ends_file = got < wanted;
    whole = chunk.ends_file ? size : text_.format.whole_records(text);
  } while (whole == 0 && !chunk.ends_file);
  unfinished_.assign(text, whole);
  text.resize(whole);
  text_.first_line += count_lines(text);
}

void PartReader::finish(PackAccount& account, Notes& notes) const {
  account.files += account_.files;
  account.text_bytes += account_.text_bytes;
  notes.merge(notes_);
}

ChunkReader::ChunkReader(std::span<const std::string> inputs, const ReadSettings& settings, const File* output,
                         unsigned threads, uint64_t memory)
    : settings_(settings),
      fields_(settings),
      inputs_(inputs, settings, notes_, output),
      threads_(threads),
      memory_(memory / 3) {
  check_encoding(settings.encoding);
}

void ChunkReader::try_to_split(const InputFile& file, const std::shared_ptr<InputMeter>& meter) {
  const bool is_promising = file.bytes >= kLargeFileBytes || ending_in({".zip", ".tar"})(file.path);
  if (!file.can_reopen || !is_promising) return;
  try {
    StreamPointer stream = open_stream(file.path, std::make_shared<InputMeter>(file.path, 0));
    if (!is_archive(*stream)) return;
    const Archive archive(std::move(stream));
    if (archive.is_in_seekable_file()) split_ = Split{&file, meter, 1 + memory_ / (archive.memory() + 1)};
  } catch (const Error&) {
    return;  // reading it whole reports the fault in its turn
  }
}

std::optional<Part> ChunkReader::next_part() {
  if (open_.size() >= threads_ || stop_ != UINT64_MAX) return std::nullopt;
  if (!split_) {
    if (next_file_ == inputs_.files().size()) return std::nullopt;
    const InputFile& file = inputs_.files()[next_file_];
    // A pipe may be named twice, or be filled only once an earlier one has been drained.
    if (!file.can_reopen && !open_.empty()) return std::nullopt;
    ++next_file_;
    auto meter = std::make_shared<InputMeter>(file.path, settings_.max_expansion, &bytes_read_);
    try_to_split(file, meter);
    if (!split_) return Part{&file, std::move(meter), &pool_};
  }
  if (open_.size() >= split_->most_cursors) return std::nullopt;
  Part part = {split_->file, split_->meter, &pool_, split_->next_member++};
  std::vector<ArchiveCursor>& idle = split_->idle;
  if (const auto nearest = std::ranges::max_element(idle, {}, &ArchiveCursor::members_passed); nearest != idle.end()) {
    part.cursor = std::move(*nearest);
    idle.erase(nearest);
  }
  return part;
}

// The earliest part that can go on, so that no more are open than it takes to keep the threads busy.
ChunkReader::OpenPart* ChunkReader::claim_part() {
  open_.remove_if([&](const OpenPart& part) { return !part.is_busy && part.next_index >= stop_; });
  uint64_t granted = 0;
  for (const OpenPart& part : open_) granted += part.memory;
  for (OpenPart& part : open_) {
    if (part.is_busy) continue;
    const uint64_t wanted = std::max(part.memory_needed(), part.memory + kOwnDecoderBytes) - kOwnDecoderBytes;
    if (wanted > part.memory && granted - part.memory + wanted > memory_ && &part != &open_.front()) continue;
    part.memory = wanted;
    return &part;
  }
  std::optional<Part> part = next_part();
  if (!part) return nullptr;
  open_.emplace_back(std::move(*part), settings_, inputs_.filter(), fields_).next_index = ++parts_started_
                                                                                          << kChunkNumberBits;
  return &open_.back();
}

void ChunkReader::close(OpenPart& part) {
  part.finish(account_, notes_);
  if (Part& read = part.part(); split_ && split_->file == read.file) {
    if (read.is_ahead()) {
      split_.reset();  // the archive has no such member
    } else {
      split_->idle.push_back(std::move(read.cursor));
    }
  }
  open_.remove_if([&](const OpenPart& other) { return &other == &part; });
  changed_.notify_all();
}

uint64_t ChunkReader::first_unfinished() const {
  const uint64_t unread = open_.empty() ? (parts_started_ + 1) << kChunkNumberBits : open_.front().next_index;
  return chunks_out_.empty() ? unread : std::min(unread, std::ranges::min(chunks_out_));
}

bool ChunkReader::next(Chunk& chunk) {
  std::unique_lock lock(mutex_);
  std::erase(chunks_out_, std::exchange(chunk.index, 0));
  if (stop_ == UINT64_MAX) fields_.check_chunks_before(first_unfinished());
  while (true) {
    OpenPart* part = claim_part();
    if (part == nullptr && open_.empty()) break;
    if (part == nullptr) {
      changed_.wait(lock);
      continue;
    }
    part->is_busy = true;
    chunk.index = part->next_index;
    lock.unlock();
    PartReader::Outcome outcome{};
    std::optional<LineRange> range;
    try {
      Fields::enter_chunk(chunk.index);
      outcome = part->read(chunk, range, kOwnDecoderBytes + part->memory);
    } catch (...) {
      lock.lock();
      part->is_busy = false;
      stop_ = std::min(stop_, chunk.index);
      changed_.notify_all();
      throw;
    }
    lock.lock();
    part->is_busy = false;
    if (outcome == PartReader::Outcome::chunk) {
      chunks_out_.push_back(part->next_index++);
      lock.unlock();
      changed_.notify_one();
      if (range) {
        range->read(chunk);
        range_bytes_ += chunk.text.size();
      }
      return true;
    }
    if (outcome == PartReader::Outcome::end) close(*part);
  }
  changed_.notify_all();
  return false;
}

void ChunkReader::stop_at(uint64_t index) {
  const std::lock_guard lock(mutex_);
  stop_ = std::min(stop_, index);
  changed_.notify_all();
}

Progress ChunkReader::progress() const {
  const uint64_t total = inputs_.total_bytes();
  return {"reading", "bytes", std::min<uint64_t>(bytes_read_, total > 0 ? total : UINT64_MAX), total};
}

void ChunkReader::finish(PackAccount& account, Notes& notes) {
  for (const OpenPart& part : open_) part.finish(account_, notes_);
  const bool has_read_all = open_.empty() && next_file_ == inputs_.files().size();
  if (has_read_all) inputs_.filter().note_unused(notes_);
  account.files = account_.files;
  account.text_bytes = account_.text_bytes + range_bytes_;
  notes.merge(notes_);
  fields_.check_chunks_before(UINT64_MAX);
  // An empty input is refused for that, and not for its fields.
  if (account.text_bytes > 0) fields_.check_seen(notes, has_read_all);
}

}  // namespace shardvec
