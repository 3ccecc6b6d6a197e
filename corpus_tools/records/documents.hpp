// Turns a chunk of any format into the one form that the tokenizer reads. Each thread has its own.
#pragma once

#include "corpus_tools/records/format.hpp"

namespace shardvec {

struct Chunk {
  uint64_t index = 0;
  std::string name;
  std::shared_ptr<const RecordFormat> format;
  std::string text;
  uint64_t first_line = 1;
  bool ends_file = false;
};

[[noreturn]] void fail_large_record(const std::string& place, uint64_t limit);

class Documents {
 public:
  Documents(const ReadSettings& settings, Notes& notes) : settings_(settings), notes_(notes) {}

  // Valid UTF-8 with kDocumentMark and kSentenceMark as its ends. It may be the chunk's own text.
  std::string& extract(Chunk& chunk);
  // "file:line" for an offset of that text.
  std::string place_of_text(size_t offset) const;

  // The rest is for formats. A `record` is a part of the chunk's text.
  void use_chunk_as_it_is();
  void begin(std::string_view record);
  void add(std::string_view text, bool has_markup = false);
  void end_sentence();
  void end();
  void note(Note note, std::string_view record);
  // Throws, unless --skip-bad was given.
  void malformed(std::string_view record, std::string_view why);
  std::string place(std::string_view record) const;

 private:
  void add_joined(std::string_view text);

  const ReadSettings& settings_;
  Notes& notes_;
  Chunk* chunk_ = nullptr;
  std::string extracted_;
  std::string* text_ = &extracted_;
  std::vector<std::string_view> records_;  // one for each document
};

}  // namespace shardvec
