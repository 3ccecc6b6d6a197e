// The ways a file divides into records, and the documents that they give. A format is fixed once its file is open, so
// threads share it.
#pragma once

#include <functional>

#include "core/error.hpp"
#include "corpus_tools/record_log.hpp"
#include "corpus_tools/records/fields.hpp"
#include "text/input/stream.hpp"
#include "text/spelling/word_splitter.hpp"

namespace shardvec {

struct RecordFormat {
  // How much of the text, which starts with a record and is not the last of its file, can be extracted alone.
  // 0 asks for more text.
  std::function<size_t(std::string_view text)> whole_records = {};
  std::function<void(std::string_view text, Documents& documents)> extract = {};
  bool has_fields = false;
  size_t heading_bytes = 0;  // before the first record
  uint64_t title_rows = 0;
  bool is_cut_at_lines = false;  // whole_records gives the last line end, if there is one
};

// Thrown when a file is opened. It stops the work only if the user named that file.
class Unreadable : public Error {
 public:
  using Error::Error;
};

struct OpenedText {
  StreamPointer stream;  // UTF-8, from the first record
  RecordFormat format;
  uint64_t first_line = 1;
  // The same text but for its line ends, if that lies in a file and is cut at lines.
  std::optional<FileRange> lines = {};
};

// Tells the format from the first bytes, and for tables from the path too.
OpenedText open_text(StreamPointer stream, std::string_view path, const ReadSettings& settings, Fields& fields,
                     Notes& notes);

// For text that has no limit on its lines: just before its last piece, so that no token, colour code or run of blank
// lines is divided.
size_t cut_at_space(std::string_view text);

RecordFormat line_format(bool join_lines);
RecordFormat wikiextractor_format(const Fields& fields);
RecordFormat wet_format(const Fields& fields);

bool is_mediawiki(std::string_view head);
RecordFormat mediawiki_format(const std::string& name, std::string_view head, Fields& fields);

// Nothing if the file is not of that format.
using FoundRecords = std::optional<RecordFormat>;

// Unless the file `is_table` for sure, it must plainly be one. Refuses a table with no text field.
FoundRecords find_table(const std::string& name, std::string_view head, bool is_table, const ReadSettings& settings,
                        Fields& fields);

// What the file's name, or the user, says that it is.
enum class JsonHint { none, script, json, json_lines };
FoundRecords find_json(std::string_view head, JsonHint hint, Fields& fields);

FoundRecords find_coca(std::string_view head, bool is_coca, const Fields& fields);
// Empty unless the file is one of those that come with COCA and are not its text.
std::string_view advice_on_coca(std::string_view head, std::string_view path);

struct Chunk {
  uint64_t index = 0;
  std::string name;
  RecordFormat format;
  std::string text;
  uint64_t first_line = 1;
  bool ends_file = false;
};

[[noreturn]] void fail_large_record(const std::string& place, uint64_t limit);

// Throws at the first, unless --skip-bad was given.
void pass_over_stray_bytes(std::span<char> text, const ReadSettings& settings, Notes& notes,
                           const std::function<std::string(size_t offset)>& place);

// Turns a chunk of any format into the one form that the tokenizer reads. Each thread has its own.
class Documents {
 public:
  // If it `mends_words`, joining lines also joins a word that a soft hyphen has wrapped.
  Documents(const ReadSettings& settings, Notes& notes, bool mends_words = true)
      : settings_(settings), notes_(notes), mends_words_(mends_words && settings.join_lines) {}

  // Valid UTF-8 with kDocumentMark and kSentenceMark as its ends. It may be the chunk's own text.
  std::string& extract(Chunk& chunk);
  // "file:line" for an offset of that text.
  std::string place_of_text(size_t offset) const;

  RecordLog& log() { return log_; }

  // The rest is for formats. A `record` is a part of the chunk's text.
  void use_chunk_as_it_is();
  void check_size(std::string_view record) const;
  void begin(std::string_view record);
  void add(std::string_view text, bool has_markup = false);
  void end_sentence() { extracted_ += kSentenceMark; }
  // A list is one sentence if most of its items are single tokens. Otherwise each item starts a sentence.
  void add_item(std::string_view text, bool has_markup = false);
  void end_list();
  // See RecordLog::end.
  void end(bool is_record = true) {
    extracted_ += kDocumentMark;
    log_.end(is_record);
  }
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
  RecordLog log_;
  Chunk* chunk_ = nullptr;
  std::string extracted_;
  std::string* text_ = &extracted_;
  std::vector<std::string_view> records_;  // one for each document
};

}  // namespace shardvec
