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

// Throws at the first, unless --skip-bad was given.
void pass_over_stray_bytes(std::span<char> text, const ReadSettings& settings, Notes& notes,
                           const std::function<std::string(size_t offset)>& place);

class Documents {
 public:
  // If it `mends_words`, joining lines also joins a word that a soft hyphen has wrapped.
  Documents(const ReadSettings& settings, Notes& notes, bool mends_words = true)
      : settings_(settings), notes_(notes), mends_words_(mends_words && settings.join_lines) {}

  // Valid UTF-8 with kDocumentMark and kSentenceMark as its ends. It may be the chunk's own text.
  std::string& extract(Chunk& chunk);
  // "file:line" for an offset of that text.
  std::string place_of_text(size_t offset) const;

  // The rest is for formats. A `record` is a part of the chunk's text.
  void use_chunk_as_it_is();
  void check_size(std::string_view record) const;
  void begin(std::string_view record);
  void add(std::string_view text, bool has_markup = false);
  void end_sentence();
  // A list is one sentence if most of its items are single tokens. Otherwise each item starts a sentence.
  void add_item(std::string_view text, bool has_markup = false);
  void end_list();
  void end();
  bool ends_file() const { return chunk_->ends_file; }
  bool is_whole_file(std::string_view record) const;
  void note(Note note, std::string_view record, std::string_view detail = {});
  // Throws, unless --skip-bad was given.
  void malformed(std::string_view record, std::string_view why);
  std::string place(std::string_view record) const;

 private:
  void add_joined(std::string_view text);
  void join_wrapped_words();

  struct OpenList {
    size_t start = 0;  // in extracted_
    uint64_t tokens = 0;
    uint64_t spaced_items = 0;
  };

  const ReadSettings& settings_;
  Notes& notes_;
  bool mends_words_;
  OpenList list_;
  Chunk* chunk_ = nullptr;
  std::string extracted_;
  std::string* text_ = &extracted_;
  std::vector<std::string_view> records_;  // one for each document
};

}  // namespace shardvec
