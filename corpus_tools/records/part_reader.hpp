// Cuts one part of the inputs into chunks that can be tokenized apart. Where it cuts depends on the text alone.
// A part is a file, or one member of an archive that several threads read. One thread uses it at a time.
#pragma once

#include "corpus_tools/input/sources.hpp"
#include "corpus_tools/records/documents.hpp"

namespace shardvec {

// An archive that is open at some member.
struct ArchiveCursor {
  std::unique_ptr<Archive> archive;
  uint64_t members_passed = 0;
};

struct Part {
  const InputFile* file;
  std::shared_ptr<InputMeter> meter;
  std::optional<uint64_t> member = std::nullopt;
  ArchiveCursor cursor = {};  // before that member, or not yet open
};

class PartReader {
 public:
  // Small enough to stay in cache from reading to counting.
  static constexpr size_t kChunkBytes = size_t{256} << 10;

  enum class Outcome { chunk, needs_memory, end, no_such_member };

  PartReader(Part part, const ReadSettings& settings, PathFilter& filter, Fields& fields)
      : part_(std::move(part)), settings_(settings), filter_(filter), fields_(fields) {}

  // Fills all of the chunk but its index, and reuses its memory. Opens no decoder that needs more than `memory`.
  Outcome read(Chunk& chunk, uint64_t memory);
  uint64_t memory_needed() const { return sources_ ? sources_->memory() : 0; }

  Part& part() { return part_; }
  // Adds what it has read and left out.
  void finish(PackAccount& account, Notes& notes) const;

 private:
  bool start();
  void open_text_of(Source source);
  void cut(Chunk& chunk);

  Part part_;
  const ReadSettings& settings_;
  PathFilter& filter_;
  Fields& fields_;
  Notes notes_;
  std::optional<Sources> sources_;
  bool is_waiting_ = false;  // to open what the sources have found
  StreamPointer stream_;
  std::shared_ptr<const RecordFormat> format_;
  std::string unfinished_;  // the start of the next chunk
  uint64_t line_ = 1;
  uint64_t files_ = 0;
  uint64_t text_bytes_ = 0;
};

}  // namespace shardvec
