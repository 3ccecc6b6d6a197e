// Cuts a plain file of lines into chunks by looking only where they end, so that each thread reads its own.
#pragma once

#include <future>

#include "corpus_tools/records/format.hpp"

namespace shardvec {

// A chunk that has been cut, and not yet read.
class LineRange {
 public:
  // Sets the chunk's text and first line. Waits until the earlier ranges have been read, for their lines.
  void read(Chunk& chunk);

 private:
  friend class LineRanges;

  FileRange bytes_;
  std::promise<uint64_t> lines_;
  uint64_t first_line_ = 1;  // but for the lines of these
  std::vector<std::shared_future<uint64_t>> earlier_;
};

// One thread uses it at a time, and each range that it gives must then be read or destroyed.
class LineRanges {
 public:
  LineRanges(FileRange text, std::shared_ptr<InputMeter> meter)
      : rest_(std::move(text)), seen_(rest_.begin), meter_(std::move(meter)) {}

  // Cuts where a stream that is read in steps of `chunk_bytes` would be cut. The chunk has its name and format.
  LineRange cut(Chunk& chunk, size_t chunk_bytes, uint64_t max_record_bytes);

 private:
  uint64_t whole_bytes(const RecordFormat& format);
  void add_counted_lines(bool waits);

  FileRange rest_;
  uint64_t seen_;  // the end of what the last cut took into account
  std::shared_ptr<InputMeter> meter_;
  std::string window_;
  uint64_t next_line_ = 1;  // but for the lines of these
  std::vector<std::shared_future<uint64_t>> uncounted_;
};

}  // namespace shardvec
