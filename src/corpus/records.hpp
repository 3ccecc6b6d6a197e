// A pack's records: one for each document of the source, in order, with its kept fields. A record without words has no
// document among the symbols. Each object belongs to one thread, and holds one run of records at a time.
#pragma once

#include "corpus/pack.hpp"

namespace shardvec {

// Parts the values of a field that was a list.
inline constexpr char kListMark = '\x1f';
// With "|" for that mark.
std::string shown_value(std::string_view value);

// In the description of a pack with no fields, all of whose records have words.
inline constexpr std::string_view kNoRecords = {"\0\0", 2};

// The bytes depend only on the records.
class RecordWriter {
 public:
  RecordWriter(std::vector<std::string> fields, const Path& temp_dir);

  // A value for each field.
  void add(bool has_words, std::span<const std::string_view> values);
  // Records with the same values. Each is 1 if it has words, and otherwise 0.
  void add_alike(std::span<const uint8_t> worded, std::span<const std::string_view> values);
  // Adds the fields' sections, and returns its part of the description.
  std::string finish(ContainerWriter& container, uint64_t documents);

 private:
  void close_run();
  void compress(std::string& column, std::string& out);

  std::vector<std::string> fields_;
  std::string worded_;
  std::vector<std::string> columns_;
  size_t open_bytes_ = 0;
  Compressor compressor_{3, 0};
  File closed_;  // sections wait here until the blocks have been written
  std::vector<size_t> section_bytes_;
  std::string run_index_;
  uint64_t records_ = 0;
  uint64_t documents_ = 0;
};

// Of a slice, it gives only the chosen records.
class RecordReader {
 public:
  explicit RecordReader(const Pack& pack) : pack_(pack), values_(pack.fields().size()) {}
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  // Both return false at the end. The second passes over records without words.
  bool next();
  bool next_document();

  // Its place in the whole pack, from 1.
  uint64_t number() const { return number_; }
  bool has_words() const { return has_words_; }
  // One for each field, valid until the next move. A missing one is empty.
  std::span<const std::string_view> values() const { return values_; }

 private:
  void read_record();
  void open_run();

  const Pack& pack_;
  size_t run_ = 0;
  // Whether there are words, and then each field.
  std::vector<std::string> plain_;
  std::vector<ByteReader> columns_;
  uint64_t number_ = 0;
  bool has_words_ = true;
  std::vector<std::string_view> values_;
};

}  // namespace shardvec
