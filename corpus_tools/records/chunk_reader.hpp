// Cuts all the inputs into chunks that can be tokenized apart. Where it cuts depends on the text alone.
// One thread calls it at a time.
#pragma once

#include "corpus_tools/input/sources.hpp"
#include "corpus_tools/records/documents.hpp"

namespace shardvec {

class ChunkReader {
 public:
  // Small enough to stay in cache from reading to counting.
  static constexpr size_t kChunkBytes = size_t{256} << 10;

  ChunkReader(std::span<const std::string> inputs, const ReadSettings& settings, const File* output = nullptr,
              unsigned threads = 1);

  // Reuses the chunk's memory. False at the end.
  bool next(Chunk& chunk);
  Progress progress() const { return {"reading", "bytes", sources_.bytes_read(), sources_.total_bytes()}; }
  // Call once every chunk has been extracted.
  void finish(PackAccount& account, Notes& notes) const;

 private:
  bool open_next_file();

  const ReadSettings& settings_;
  Notes notes_;
  Fields fields_;
  Sources sources_;
  StreamPointer stream_;
  std::shared_ptr<const RecordFormat> format_;
  std::string unfinished_;  // the start of the next chunk
  uint64_t line_ = 1;
  uint64_t chunks_ = 0;
  uint64_t files_ = 0;
  uint64_t text_bytes_ = 0;
};

}  // namespace shardvec
