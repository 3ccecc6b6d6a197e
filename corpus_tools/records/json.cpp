#include "corpus_tools/records/json.hpp"

#include <charconv>

#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

namespace dom = simdjson::dom;

constexpr size_t kMaxDepth = simdjson::DEFAULT_MAX_DEPTH;

// The surrogate that an escape at the start of the text stands for, or 0.
unsigned surrogate_at(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit >= 0xd800 && unit <= 0xdfff ? unit : 0;
}

bool is_huge_number(std::string_view text) {
  constexpr size_t kSafeDigits = 18;
  if (text.size() > kSafeDigits && text.find_first_not_of("-0123456789") == kNowhere) return true;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc::result_out_of_range && end == text.data() + text.size();
}

// Rewrites half a surrogate pair, NaN, and numbers too large for 64 bits, all of which Python and JavaScript write.
std::string mended_json(std::string_view line) {
  std::string out;
  bool in_string = false;
  while (!line.empty()) {
    size_t size = 1;
    std::string replacement;
    if (in_string && line[0] == '\\') {
      const unsigned unit = surrogate_at(line);
      const bool is_pair = unit != 0 && unit < 0xdc00 && surrogate_at(line.substr(6)) >= 0xdc00;
      size = is_pair ? 12 : unit != 0 ? 6 : 2;
      if (unit != 0 && !is_pair) replacement = " ";
    } else if (line[0] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      size = std::max<size_t>(1, line.substr(0, line.find_first_of(",:[]{}\" \t\n")).size());
      const std::string_view value = line.substr(0, size);
      if (value == "NaN" || value == "Infinity" || value == "-Infinity") replacement = "null";
      if (is_huge_number(value)) replacement = fmt::format("\"{}\"", value);
    }
    out += replacement.empty() ? line.substr(0, size) : replacement;
    line.remove_prefix(std::min(size, line.size()));
  }
  return out;
}

// Visits what a dotted path leads to. An array on the way stands for each of its elements, with `edge` around them.
template <class Visit, class Edge>
void visit_field(dom::element element, std::string_view path, const Visit& visit, const Edge& edge) {
  dom::array array;
  dom::object object;
  dom::element child;
  if (element.get(array) == simdjson::SUCCESS) {
    edge();
    for (const dom::element item : array) visit_field(item, path, visit, edge);
    edge();
  } else if (element.get(object) != simdjson::SUCCESS) {
    if (path.empty()) visit(element);
  } else if (object.at_key(path).get(child) == simdjson::SUCCESS) {
    visit_field(child, "", visit, edge);
  } else if (object.at_key(take_until(path, '.')).get(child) == simdjson::SUCCESS) {
    visit_field(child, path, visit, edge);
  }
}

// The fields of a list are its places, from 1, like the columns of a table that has no header.
std::optional<size_t> place_in_list(std::string_view field) {
  const size_t place = is_digits(field) ? parse_number<size_t>(field).value_or(0) : 0;
  return place > 0 ? std::optional(place - 1) : std::nullopt;
}

// A list of tokens or of sentences holds one kind of thing, and a table's row seldom does.
bool is_table_row(dom::element record) {
  dom::array array;
  if (record.get(array) != simdjson::SUCCESS) return false;
  bool has_number = false;
  bool has_string = false;
  bool has_list = false;
  for (const dom::element item : array) {
    has_number |= item.is_number() || item.is_bool();
    has_string |= item.is_string();
    has_list |= item.is_array();
  }
  return has_number ? has_string || has_list : has_string && has_list;
}

std::string text_of(dom::element value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? std::string(text) : simdjson::minify(value);
}

template <class Visit, class Edge>
void visit_record(const JsonRecord& record, std::string_view field, const Visit& visit, const Edge& edge) {
  for (const auto& [name, value] : record.cells) {
    std::string_view rest = field;
    if (name == field || name == take_until(rest, '.'))
      return visit_field(value, name == field ? "" : rest, visit, edge);
  }
  if (!record.cells.empty()) return;
  const std::optional<size_t> place = record.value.is_array() ? place_in_list(field) : std::nullopt;
  if (!place) return visit_field(record.value, field, visit, edge);
  if (dom::element item; record.value.at(*place).get(item) == simdjson::SUCCESS) visit_field(item, "", visit, edge);
}

std::vector<std::string> values_of(const JsonRecord& record, std::string_view field) {
  std::vector<std::string> values;
  visit_record(
      record, field, [&](dom::element value) { values.push_back(text_of(value)); }, [] {});
  return values;
}

void list_fields(dom::element element, const std::string& path, std::string& list) {
  constexpr size_t kLongEnough = 600;
  dom::array array;
  dom::object object;
  if (list.size() > kLongEnough) return;
  if (element.get(array) == simdjson::SUCCESS && array.size() > 0) return list_fields(*array.begin(), path, list);
  if (element.get(object) != simdjson::SUCCESS) {
    list += (list.empty() ? "" : ", ") + path.substr(0, kLongEnough);
    return;
  }
  for (const dom::key_value_pair field : object) {
    list_fields(field.value, path + (path.empty() ? "" : ".") + std::string(field.key), list);
  }
}

bool is_from_wikiextractor(dom::element record) {
  std::string_view url;
  if (record["url"].get(url) != simdjson::SUCCESS) return false;
  return url.find("?curid=") != kNowhere || record["revid"].error() == simdjson::SUCCESS;
}

class JsonRecords {
 public:
  JsonRecords(Fields& fields, Documents& documents, bool only_objects)
      : fields_(fields), documents_(documents), only_objects_(only_objects) {}

  void add(std::string_view text, size_t bytes_after) {
    documents_.check_size(text);
    dom::element record;
    // The parser may read a little past the record, so near the end of the chunk it must take a copy.
    const bool is_padded = bytes_after >= simdjson::SIMDJSON_PADDING;
    simdjson::error_code error = parser_.parse(text.data(), text.size(), !is_padded).get(record);
    if (error != simdjson::SUCCESS) error = parse_mended(text, record);
    if (error == simdjson::DEPTH_ERROR) {
      documents_.malformed(text, fmt::format("the JSON is nested more than {} deep", kMaxDepth));
    } else if (error != simdjson::SUCCESS) {
      documents_.malformed(text, fmt::format("the record is not valid JSON ({})", simdjson::error_message(error)));
    } else if (only_objects_ && !record.is_object()) {
      documents_.malformed(text, "the line is not a JSON object");
    } else if (!only_objects_ || !add_as_table(record, text)) {
      add_record({record}, text);
    }
  }

 private:
  simdjson::error_code parse_mended(std::string_view original, dom::element& record) {
    const std::string text = mended_json(original);
    const simdjson::error_code error = parser_.parse(text.data(), text.size(), true).get(record);
    if (error == simdjson::SUCCESS) documents_.note("mended_records", original);
    return error;
  }

  bool add_as_table(dom::element value, std::string_view text) {
    if (!documents_.is_whole_file(text)) return false;
    const auto is_own = [&](const std::string& field) { return !values_of({value}, field).empty(); };
    return std::ranges::none_of(fields_.text_fields(), is_own) &&
           visit_table_rows(value, fields_.text_fields(), [&](const JsonRecord& row) { add_record(row, text); });
  }

  void add_record(const JsonRecord& record, std::string_view text) {
    const bool is_bare = record.cells.empty() && !record.value.is_object() && !place_in_list(fields_.text_fields()[0]);
    documents_.begin(text);
    bool is_wanted = false;
    if (is_bare && is_table_row(record.value)) {
      documents_.malformed(text,
                           "the list mixes kinds of values, as a table's row does (give ⟦text-field⟧ the number of the "
                           "text's place, from 1)");
    } else if (fields_.accepts(text, documents_,
                               [&](size_t field) { return values_of(record, fields_.filter_fields()[field]); })) {
      is_wanted = true;
      if (!add_text(record, is_bare)) note_missing_text(record, text);
    }
    documents_.end(is_wanted);
  }

  // A record that `is_bare` has no fields, and is its own text.
  bool add_text(const JsonRecord& record, bool is_bare) {
    const bool has_markup = record.cells.empty() && is_from_wikiextractor(record.value);
    bool has_text = false;
    size_t index = 0;
    const auto add_item = [&](dom::element value) {
      if (value.is_null()) return;
      has_text = true;
      fields_.saw_text_field(index);
      std::string_view item;
      value.get(item) == simdjson::SUCCESS ? documents_.add_item(item, has_markup)
                                           : documents_.add_item(text_of(value));
    };
    const auto end_list = [&] { documents_.end_list(); };
    if (is_bare) visit_field(record.value, "", add_item, end_list);
    end_list();
    for (const bool is_done = has_text; !is_done && index < fields_.text_fields().size(); ++index) {
      visit_record(record, fields_.text_fields()[index], add_item, end_list);
      end_list();
    }
    return has_text;
  }

  void note_missing_text(const JsonRecord& record, std::string_view text) {
    documents_.note("records_without_text", text);
    fields_.saw_record_without_text([&] {
      std::string list;
      if (record.cells.empty()) list_fields(record.value, "", list);
      for (const JsonRecord::Cell& cell : record.cells) list_fields(cell.value, std::string(cell.name), list);
      return fmt::format("{}: the record's fields are [{}]", documents_.place(text), list);
    });
  }

  Fields& fields_;
  Documents& documents_;
  bool only_objects_;
  dom::parser parser_;
};

}  // namespace

JsonReader json_reader(Fields& fields, Documents& documents, bool only_objects) {
  return std::bind_front(&JsonRecords::add, std::make_shared<JsonRecords>(fields, documents, only_objects));
}

bool is_json(std::string_view text) {
  std::string mended = mended_json(text);
  blank_stray_bytes(mended);
  dom::parser parser;
  return parser.parse(mended).error() == simdjson::SUCCESS;
}

}  // namespace shardvec
