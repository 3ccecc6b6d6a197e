// Room for what is written once and read once: a little memory first, then a compressed temporary file that has no
// name, and so cannot outlive the process. Any thread may use it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "core/bytes.hpp"
#include "core/matrix.hpp"
#include "corpus/symbols.hpp"

namespace shardvec {

struct Extent {
  uint64_t offset = 0;
  uint32_t stored_bytes = 0;
  uint32_t plain_bytes = 0;
  bool in_memory = false;
};

class Scratch {
 public:
  Scratch(const Path& folder, size_t memory_bytes)
      : file_(File::temporary(folder)),
        memory_(std::make_unique_for_overwrite<char[]>(memory_bytes)),
        memory_bytes_(memory_bytes) {}

  Extent put_bytes(std::string_view bytes);
  // At most kMaxBlockSymbols.
  Extent put_symbols(std::span<const Symbol> symbols);

  // Both give the disk space back, where the file system can.
  std::string_view take_bytes(const Extent& extent, std::string& buffer) const;
  // Valid until this thread's next call.
  std::span<const Symbol> take_symbols(const Extent& extent) const;
  // Gives back the memory of what has been taken and used, which one thread would otherwise do for all at the end.
  void release(const Extent& extent) const;

  const std::string& name() const { return file_.name(); }

 private:
  std::optional<Extent> keep_in_memory(std::string_view bytes);
  Extent write(std::string stored, size_t plain_bytes);
  ByteReader take(const Extent& extent) const;

  File file_;
  // In ordinary pages: it is written once, in order, and fresh huge pages can cost more than they save.
  std::unique_ptr<char[]> memory_;
  size_t memory_bytes_;
  std::atomic<uint64_t> memory_used_ = 0;
  std::atomic<uint64_t> file_used_ = 0;
};

// Small records in scratch space, read back in the order written. Belongs to one thread at a time.
class Tape {
 public:
  // Larger pieces give more of their disk space back, but one is in memory for each tape in use.
  explicit Tape(Scratch& scratch, size_t piece_bytes = 15 << 10) : scratch_(&scratch), piece_bytes_(piece_bytes) {}

  // Append one record to what this returns.
  std::string& add_record() {
    if (open_.size() >= piece_bytes_) close_piece();
    return open_;
  }
  // Frees the memory that writing uses.
  void close();

  // Once writing is over: positioned at the next record, all of which must be read. Null at the end.
  ByteReader* next_record() { return reader_ && reader_->remaining() > 0 ? &*reader_ : next_piece(); }

 private:
  void close_piece();
  ByteReader* next_piece();

  Scratch* scratch_;
  size_t piece_bytes_;
  std::vector<Extent> pieces_;
  std::string open_;
  size_t pieces_read_ = 0;
  std::string buffer_;
  std::optional<ByteReader> reader_;
};

}  // namespace shardvec
