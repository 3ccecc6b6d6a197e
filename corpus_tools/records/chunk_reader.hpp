// Hands out the chunks of all the inputs to any number of threads, which decode several parts at once.
// Chunks come in no fixed order, but their indices rise with their place in the inputs.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "corpus_tools/input/sources.hpp"
#include "corpus_tools/records/line_ranges.hpp"
#include "text/input/read_ahead.hpp"

namespace shardvec {

// Cuts one part of the inputs into chunks that can be tokenized apart. Where it cuts depends on the text alone.
// One thread uses it at a time.
class PartReader {
 public:
  // Small enough to stay in cache from reading to counting.
  static constexpr size_t kChunkBytes = size_t{256} << 10;

  enum class Outcome { chunk, needs_memory, end };

  PartReader(Part part, const ReadSettings& settings, PathFilter& filter, Fields& fields)
      : settings_(settings), fields_(fields), sources_(std::move(part), filter, notes_) {}

  // Fills all of the chunk but its index, and reuses its memory. Opens no decoder that needs more than `memory`.
  // If it sets `range`, reading the chunk's text is left to that, and another thread can cut the next meanwhile.
  Outcome read(Chunk& chunk, std::optional<LineRange>& range, uint64_t memory);
  uint64_t memory_needed() const { return sources_.memory(); }

  Part& part() { return sources_.part(); }
  // Adds what it has read and left out.
  void finish(PackAccount& account, Notes& notes) const;

 private:
  void open_text_of(Source source);
  void cut_stream(Chunk& chunk);

  const ReadSettings& settings_;
  Fields& fields_;
  Notes notes_;
  Sources sources_;
  bool is_waiting_ = false;           // to open what the sources have found
  OpenedText text_;                   // its first line is that of the next chunk
  std::string unfinished_;            // the start of the next chunk
  std::optional<LineRanges> ranges_;  // in place of its stream
  PackAccount account_;
  std::mutex reading_;  // never waited for: it shows a profile of locks the work that threads cannot share
};

class ChunkReader {
 public:
  // Up to `threads` parts are open at once, if their decoders fit in `memory`. The earliest may take more.
  ChunkReader(std::span<const std::string> inputs, const ReadSettings& settings, const File* output = nullptr,
              unsigned threads = 1, uint64_t memory = 0);

  // Takes back the thread's last chunk, which must have been extracted, and reuses its memory. False at the end.
  // If it throws, the chunk's index is the place of the failure.
  bool next(Chunk& chunk);
  // Reads only what comes before that chunk from now on.
  void stop_at(uint64_t index);
  Progress progress() const;
  // Call once every chunk has been extracted.
  void finish(PackAccount& account, Notes& notes);

 private:
  struct OpenPart : PartReader {
    using PartReader::PartReader;

    uint64_t next_index = 0;
    uint64_t memory = 0;  // granted, beyond what every thread has
    bool is_busy = false;
  };

  OpenPart* claim_part();
  std::optional<Part> next_part();
  void try_to_split(const InputFile& file, const std::shared_ptr<InputMeter>& meter);
  void close(OpenPart& part);
  uint64_t first_unfinished() const;

  const ReadSettings& settings_;
  Notes notes_;
  Fields fields_;
  InputFiles inputs_;
  unsigned threads_;
  uint64_t memory_;  // for decoders; as much again for working ahead, and for the directories of a split zip
  DecoderPool pool_{threads_, memory_};
  std::atomic<uint64_t> bytes_read_ = 0;
  std::atomic<uint64_t> range_bytes_ = 0;  // of text

  std::mutex mutex_;
  std::condition_variable changed_;
  size_t next_file_ = 0;
  uint64_t parts_started_ = 0;
  std::list<OpenPart> open_;  // earliest first
  std::vector<uint64_t> chunks_out_;
  uint64_t stop_ = UINT64_MAX;
  PackAccount account_;

  // The archive whose members are being handed out.
  struct Split {
    const InputFile* file;
    std::shared_ptr<InputMeter> meter;
    uint64_t most_cursors;
    std::vector<ArchiveCursor> idle = {};
    uint64_t next_member = 0;
  };
  std::optional<Split> split_;
};

}  // namespace shardvec
