// Decoding the pieces of one compressed stream on several threads, ahead of the thread that reads it.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "text/input/stream.hpp"

namespace shardvec {

// The threads and memory that all of a job's decoders may use to work ahead. Threads share it, and it outlives the
// streams that were given it.
class DecoderPool {
 public:
  // Returns its share when the last copy goes.
  using Lease = std::shared_ptr<const void>;

  DecoderPool(unsigned threads, uint64_t memory) : threads_(threads), memory_(memory) {}
  ~DecoderPool();

  unsigned threads() const { return threads_; }
  // Leave to have one more piece under way. Null if there is no thread or memory to spare.
  Lease lease(uint64_t memory);
  // Jobs start in the order given.
  std::future<void> run(std::function<void()> job);

 private:
  void work();

  const unsigned threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t memory_;  // not yet leased
  size_t leases_ = 0;
  bool is_closing_ = false;
  std::deque<std::packaged_task<void()>> jobs_;
  std::vector<std::thread> workers_;
};

// A stretch of a compressed stream that decodes alone.
struct StreamPiece {
  std::shared_ptr<const std::string> bytes;  // those that hold its bits
  uint64_t begin_bit = 0;                    // in the stream
  uint64_t end_bit = 0;
  StreamPointer text = {};  // null if it only frames other pieces
};

// Gives a stream's pieces in order, and each failure in its turn. One thread uses it at a time.
class ReadAhead {
 public:
  // Takes the next piece off the stream, if it can.
  using Cut = std::function<std::optional<StreamPiece>()>;

  // A piece needs `memory`. Decoding pauses after `text_bytes`, since a small piece can unpack to any size.
  ReadAhead(DecoderPool* pool, uint64_t memory, size_t text_bytes, Cut cut)
      : pool_(pool), memory_(memory), text_bytes_(text_bytes), cut_(std::move(cut)) {}

  // Moves to the next piece. False if none is under way: the caller then goes on with the stream by itself.
  bool next();
  const StreamPiece& piece() const { return current_.piece; }
  // Waits for the piece's decoder, and throws what that threw.
  void wait();

 private:
  struct Started {
    StreamPiece piece;
    DecoderPool::Lease lease;
    std::future<void> decoded = {};
  };

  void start_more();

  DecoderPool* pool_;
  uint64_t memory_;
  size_t text_bytes_;
  Cut cut_;
  Started current_;
  std::deque<Started> started_;
  std::exception_ptr failure_;  // of cutting
};

// Decodes the whole piece, or at least `most` bytes of its text, to be read later.
void decode_ahead(const StreamPiece& piece, size_t most);

}  // namespace shardvec
