// From one JSON value to one document.
#pragma once

#include "corpus_tools/records/documents.hpp"

namespace shardvec {

// Lives for one chunk.
class JsonRecords {
 public:
  // Unless `only_objects`, a string or a list is a record too, and is its own text.
  JsonRecords(Fields& fields, Documents& documents, bool only_objects);
  ~JsonRecords();

  // `bytes_after` is how much of the chunk follows the record.
  void add(std::string_view record, size_t bytes_after);

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

bool is_json(std::string_view text);

}  // namespace shardvec
