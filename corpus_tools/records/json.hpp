// From one JSON value to one document.
#pragma once

#include <simdjson.h>

#include "corpus_tools/records/format.hpp"

namespace shardvec {

// Lives for one chunk. `bytes_after` is how much of the chunk follows the record.
using JsonReader = std::function<void(std::string_view record, size_t bytes_after)>;
// Unless `only_objects`, a string or a list is a record too, and is its own text.
JsonReader json_reader(Fields& fields, Documents& documents, bool only_objects);

bool is_json(std::string_view text);

// A JSON value, or a row whose cells lie apart and have their names elsewhere.
struct JsonRecord {
  struct Cell {
    std::string_view name;
    simdjson::dom::element value;
  };

  simdjson::dom::element value;  // counts only if there are no cells
  std::vector<Cell> cells = {};
};

// A whole table in one JSON object, as pandas saves it with the orients columns (its default), index, split and table.
// False, with nothing visited, if the value is no such table. The text fields tell columns from rows.
bool visit_table_rows(simdjson::dom::element value, std::span<const std::string> text_fields,
                      const std::function<void(const JsonRecord&)>& visit);

}  // namespace shardvec
