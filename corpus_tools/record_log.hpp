// Carries what is known of each record from where it is read to where the pack is written. Which records have words is
// known only there, so a log has an entry for each end of a document among the tokens, to be matched with it.
#pragma once

#include <mutex>

#include "corpus/records.hpp"
#include "corpus_tools/counting/scratch.hpp"
#include "corpus_tools/pack_run.hpp"

namespace shardvec {

// Of one chunk.
class RecordLog {
 public:
  // For the document that ends next, unless it has its values already.
  void keep(std::span<const std::string> values);
  // An end that is not a record's, such as a file's, makes a record only if it follows words.
  void end(bool is_record, uint64_t times = 1);
  // And starts afresh.
  std::string take();

 private:
  std::string entries_;
  std::string values_;
};

// The logs of all the chunks, in scratch space.
class RecordLogs {
 public:
  explicit RecordLogs(const PackRun& run);

  // From any thread, and in any order.
  void add(uint64_t chunk, std::string_view file, RecordLog& log);

  // The rest is for one thread, once all have been added.
  const std::vector<std::string>& fields() const { return fields_; }
  void end_documents(std::span<const uint8_t> worded, RecordWriter& writer);

 private:
  void next_entry();

  std::vector<std::string> fields_;
  bool keeps_file_;
  Scratch scratch_;
  std::mutex mutex_;
  std::vector<std::pair<uint64_t, Extent>> chunks_;

  size_t chunks_read_ = 0;
  std::string buffer_;
  ByteReader entries_{{}, {}};
  std::string_view file_;
  uint64_t ends_left_ = 0;
  bool is_record_ = false;
  bool is_carried_ = false;  // the values are of a document that began in an earlier chunk
  std::string stored_values_;
  std::vector<std::string_view> values_;
};

}  // namespace shardvec
