#include "corpus_tools/records/json.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

namespace dom = simdjson::dom;

using Visit = std::function<void(const JsonRecord&)>;

bool has(dom::object object, std::string_view key) { return object.at_key(key).error() == simdjson::SUCCESS; }

bool has_any(dom::object object, std::span<const std::string> fields) {
  return std::ranges::any_of(
      fields, [&](std::string_view field) { return has(object, field) || has(object, take_until(field, '.')); });
}

// {"columns": ["text"], "data": [["a b"]]}, or {"schema": {}, "data": [{"text": "a b"}]}
bool visit_data(dom::object table, const Visit& visit) {
  dom::array rows;
  if (table["data"].get(rows) != simdjson::SUCCESS) return false;
  if (!has(table, "columns") && !has(table, "index") && !has(table, "schema")) return false;
  std::vector<std::string_view> names;
  if (dom::array columns; table["columns"].get(columns) == simdjson::SUCCESS) {
    for (const dom::element column : columns) {
      if (column.get(names.emplace_back()) != simdjson::SUCCESS) return false;
    }
  }
  for (const dom::element row : rows) {
    JsonRecord record = {row};
    if (dom::array cells; row.get(cells) == simdjson::SUCCESS && cells.size() == names.size()) {
      for (const dom::element cell : cells) record.cells.push_back({names[record.cells.size()], cell});
    }
    visit(record);
  }
  return true;
}

// {"text": {"0": "a b", "1": "c d"}}
bool visit_columns(dom::object table, const Visit& visit) {
  std::vector<std::string_view> index;
  std::vector<dom::object::iterator> cursors;
  JsonRecord record;
  for (const dom::key_value_pair column : table) {
    dom::object cells;
    if (column.value.get(cells) != simdjson::SUCCESS) return false;
    std::vector<std::string_view> keys;
    for (const dom::key_value_pair cell : cells) keys.push_back(cell.key);
    if (keys.empty() || (!cursors.empty() && keys != index)) return false;
    index = std::move(keys);
    cursors.push_back(cells.begin());
    record.cells.push_back({column.key, column.value});
  }
  // One object inside another is more often a record.
  if (cursors.size() == 1 && !std::ranges::all_of(index[0], is_digit)) return false;
  for (size_t row = 0; row < index.size(); ++row) {
    for (size_t column = 0; column < cursors.size(); ++cursors[column++]) {
      record.cells[column].value = cursors[column].value();
    }
    visit(record);
  }
  return true;
}

// {"0": {"text": "a b"}}, or a series: {"0": "a b"}
bool has_index_for_keys(dom::object table, std::span<const std::string> text_fields) {
  bool are_numbers = true;
  bool have_text = true;
  for (const dom::key_value_pair row : table) {
    dom::object cells;
    are_numbers = are_numbers && std::ranges::all_of(row.key, is_digit);
    have_text = have_text && row.value.get(cells) == simdjson::SUCCESS && has_any(cells, text_fields);
  }
  return are_numbers || have_text;
}

}  // namespace

bool visit_table_rows(dom::element value, std::span<const std::string> text_fields, const Visit& visit) {
  dom::object table;
  if (value.get(table) != simdjson::SUCCESS || table.size() == 0) return false;
  if (visit_data(table, visit)) return true;
  if (has_any(table, text_fields) || !has_index_for_keys(table, text_fields)) return visit_columns(table, visit);
  for (const dom::key_value_pair row : table) visit({row.value});
  return true;
}

}  // namespace shardvec
