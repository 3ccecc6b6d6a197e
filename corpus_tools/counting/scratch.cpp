#include "corpus_tools/counting/scratch.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "corpus/codecs.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kDiskPage = 4096;

// A large extent shares no page, so the thread that reads it frees it all, and closing the file has little left to do.
uint64_t alignment_for(uint64_t stored_bytes) { return stored_bytes >= 8 * kDiskPage ? kDiskPage : 1; }

}  // namespace

std::optional<Extent> Scratch::keep_in_memory(std::string_view bytes) {
  const uint64_t offset = memory_used_.fetch_add(round_up(bytes.size(), sizeof(Symbol)));
  if (offset + bytes.size() >= memory_bytes_) return std::nullopt;
  std::memcpy(memory_.get() + offset, bytes.data(), bytes.size());
  const auto size = static_cast<uint32_t>(bytes.size());
  return Extent{offset, size, size, true};
}

Extent Scratch::write(std::string stored, size_t plain_bytes) {
  put(stored, checksum(stored));
  const uint64_t alignment = alignment_for(stored.size());
  uint64_t used = file_used_;
  while (!file_used_.compare_exchange_weak(used, round_up(used, alignment) + round_up(stored.size(), alignment)))
    continue;
  const uint64_t offset = round_up(used, alignment);
  file_.write_at(offset, stored);
  return {offset, static_cast<uint32_t>(stored.size()), static_cast<uint32_t>(plain_bytes), false};
}

ByteReader Scratch::take(const Extent& extent) const {
  thread_local std::string stored;
  stored.resize(extent.stored_bytes);
  file_.read_at(extent.offset, stored);
  // Whole pages only, since a part of one would have to be rewritten as zeros.
  const uint64_t begin = round_up(extent.offset, kDiskPage);
  const uint64_t end = round_up(extent.offset + stored.size(), alignment_for(stored.size())) / kDiskPage * kDiskPage;
  if (begin < end) {
    ::fallocate(file_.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(begin),
                static_cast<off_t>(end - begin));
  }
  ByteReader reader(stored, name());
  const std::string_view bytes = reader.take(stored.size() - sizeof(uint64_t));
  reader.require(reader.get<uint64_t>() == checksum(bytes), "it does not hold what was written to it");
  return reader.over(bytes);
}

Extent Scratch::put_bytes(std::string_view bytes) {
  if (const std::optional<Extent> kept = keep_in_memory(bytes)) return *kept;
  thread_local Compressor compressor(1, 0);
  std::string stored;
  compressor.append_frame(stored, bytes);
  return write(std::move(stored), bytes.size());
}

Extent Scratch::put_symbols(std::span<const Symbol> symbols) {
  if (const std::optional<Extent> kept = keep_in_memory(as_bytes(symbols))) return *kept;
  thread_local BlockEncoder encoder;
  return write(encoder.encode(symbols), symbols.size_bytes());
}

std::string_view Scratch::take_bytes(const Extent& extent, std::string& buffer) const {
  if (extent.in_memory) return {memory_.get() + extent.offset, extent.plain_bytes};
  ByteReader reader = take(extent);
  buffer.resize(extent.plain_bytes);
  return std::string_view(buffer).substr(0, take_frame(reader, buffer));
}

std::span<const Symbol> Scratch::take_symbols(const Extent& extent) const {
  if (extent.in_memory) {
    return {reinterpret_cast<const Symbol*>(memory_.get() + extent.offset), extent.plain_bytes / sizeof(Symbol)};
  }
  thread_local BlockDecoder decoder;
  return decoder.decode(take(extent));
}

void Scratch::release(const Extent& extent) const {
  if (!extent.in_memory) return;
  static const auto page = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  void* begin = memory_.get() + extent.offset;
  size_t bytes = extent.plain_bytes;
  if (std::align(page, page, begin, bytes) != nullptr) ::madvise(begin, bytes / page * page, MADV_DONTNEED);
}

void Tape::close_piece() {
  pieces_.push_back(scratch_->put_bytes(open_));
  open_.clear();
}

void Tape::close() {
  if (!open_.empty()) close_piece();
  open_.shrink_to_fit();
}

ByteReader* Tape::next_piece() {
  if (pieces_read_ < pieces_.size()) {
    return &reader_.emplace(scratch_->take_bytes(pieces_[pieces_read_++], buffer_), scratch_->name());
  }
  reader_.reset();
  buffer_.clear();
  buffer_.swap(open_);
  if (!buffer_.empty()) return &reader_.emplace(buffer_, scratch_->name());
  buffer_.shrink_to_fit();
  open_.shrink_to_fit();
  return nullptr;
}

}  // namespace shardvec
