// Hands out the chunks of all the inputs to any number of threads, which decode several parts at once.
// Chunks come in no fixed order, but their indices rise with their place in the inputs.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "corpus_tools/records/part_reader.hpp"

namespace shardvec {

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
  struct OpenPart {
    OpenPart(Part part, ChunkReader& owner, uint64_t first_index)
        : reader(std::move(part), owner.settings_, owner.inputs_.filter(), owner.fields_), next_index(first_index) {}

    PartReader reader;
    uint64_t next_index;
    uint64_t memory = 0;  // granted, beyond what every thread has
    bool is_busy = false;
  };

  OpenPart* claim_part();
  std::optional<Part> next_part();
  void try_to_split(const InputFile& file, const std::shared_ptr<InputMeter>& meter);
  void close(OpenPart& part, PartReader::Outcome outcome);
  uint64_t first_unfinished() const;

  const ReadSettings& settings_;
  Notes notes_;
  Fields fields_;
  InputFiles inputs_;
  unsigned threads_;
  uint64_t memory_;  // for decoders, and as much again for the directories of a split zip
  std::atomic<uint64_t> bytes_read_ = 0;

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
