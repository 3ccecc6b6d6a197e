// A whole table in one JSON object, as pandas saves it with the orients columns (its default), index, split and table.
#pragma once

#include <simdjson.h>

#include <functional>
#include <span>
#include <vector>

namespace shardvec {

// A JSON value, or a row whose cells lie apart and have their names elsewhere.
struct JsonRecord {
  struct Cell {
    std::string_view name;
    simdjson::dom::element value;
  };

  simdjson::dom::element value;  // counts only if there are no cells
  std::vector<Cell> cells = {};
};

// False, with nothing visited, if the value is no such table. The text fields tell columns from rows.
bool visit_table_rows(simdjson::dom::element value, std::span<const std::string> text_fields,
                      const std::function<void(const JsonRecord&)>& visit);

}  // namespace shardvec
