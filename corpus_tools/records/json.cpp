// JSON lines: one object a line.
#include <simdjson.h>

#include <charconv>

#include "corpus_tools/input/encoding.hpp"
#include "corpus_tools/records/documents.hpp"
#include "corpus_tools/strings.hpp"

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

// Rewrites what Python and JavaScript write but a strict parser refuses.
std::string mended(std::string_view line) {
  constexpr size_t kSafeDigits = 18;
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
      size = std::max<size_t>(1, line.substr(0, line.find_first_of(",:[]{}\" \t")).size());
      const std::string_view value = line.substr(0, size);
      if (value == "NaN" || value == "Infinity" || value == "-Infinity") replacement = "null";
      if (size > kSafeDigits && value.find_first_not_of("-0123456789") == kNowhere) {
        replacement = fmt::format("\"{}\"", value);
      }
    }
    out += replacement.empty() ? line.substr(0, size) : replacement;
    line.remove_prefix(std::min(size, line.size()));
  }
  return out;
}

// Visits what a dotted path leads to. An array on the way stands for each of its elements.
template <class Visit>
void visit_field(dom::element element, std::string_view path, Visit& visit) {
  dom::array array;
  dom::object object;
  dom::element child;
  if (element.get(array) == simdjson::SUCCESS) {
    for (const dom::element item : array) visit_field(item, path, visit);
  } else if (element.get(object) != simdjson::SUCCESS) {
    if (path.empty()) visit(element);
  } else if (object.at_key(path).get(child) == simdjson::SUCCESS) {
    visit_field(child, "", visit);
  } else if (object.at_key(take_until(path, '.')).get(child) == simdjson::SUCCESS) {
    visit_field(child, path, visit);
  }
}

std::string text_of(dom::element value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? std::string(text) : simdjson::minify(value);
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

class JsonLines : public RecordFormat {
 public:
  explicit JsonLines(Fields& fields) : fields_(fields) {}

  size_t whole_records(std::string_view text) const override { return text.rfind('\n') + 1; }

  void extract(std::string_view text, Documents& documents) const override {
    dom::parser parser;
    while (!text.empty()) {
      std::string_view line = trim(take_until(text, '\n'));
      if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);  // where files were joined
      if (line.empty()) continue;
      documents.begin(line);
      dom::element record;
      // The parser may read a little past the line, so near the end of the chunk it must take a copy.
      const bool is_padded = text.size() >= simdjson::SIMDJSON_PADDING;
      simdjson::error_code error = parser.parse(line.data(), line.size(), !is_padded).get(record);
      if (error != simdjson::SUCCESS) error = parse_mended(parser, line, record, documents);
      if (error == simdjson::DEPTH_ERROR) {
        documents.malformed(line, fmt::format("the JSON is nested more than {} deep", kMaxDepth));
      } else if (error != simdjson::SUCCESS) {
        documents.malformed(line, fmt::format("the line is not valid JSON ({})", simdjson::error_message(error)));
      } else if (!record.is_object()) {
        documents.malformed(line, "the line is not a JSON object");
      } else {
        add_record(record, line, documents);
      }
      documents.end();
    }
  }

 private:
  static simdjson::error_code parse_mended(dom::parser& parser, std::string_view line, dom::element& record,
                                           Documents& documents) {
    std::string text = mended(line);
    const bool was_mended = text != line;
    const Repairs repairs = repair_utf8(text);
    const simdjson::error_code error = parser.parse(text.data(), text.size(), true).get(record);
    if (error != simdjson::SUCCESS) return error;
    if (was_mended) documents.note(Note::mended_json, line);
    for (uint64_t repair = 0; repair < repairs.count; ++repair) documents.note(Note::repaired_byte, line);
    return error;
  }

  void add_record(dom::element record, std::string_view line, Documents& documents) const {
    const bool is_wanted = fields_.accepts([&](const std::string& field) {
      std::vector<std::string> values;
      auto keep = [&](dom::element value) { values.push_back(text_of(value)); };
      visit_field(record, field, keep);
      return values;
    });
    if (!is_wanted) return documents.note(Note::filtered_record, line);

    const bool has_markup = is_from_wikiextractor(record);
    bool has_text = false;
    for (size_t index = 0; index < fields_.text_fields().size(); ++index) {
      auto add = [&](dom::element value) {
        if (value.is_null()) return;
        has_text = true;
        fields_.saw_text_field(index);
        std::string_view text;
        value.get(text) == simdjson::SUCCESS ? documents.add(text, has_markup) : documents.add(text_of(value));
        documents.end_sentence();
      };
      visit_field(record, fields_.text_fields()[index], add);
    }
    if (has_text) return;
    documents.note(Note::missing_field, line);
    fields_.saw_record_without_text([&] {
      std::string list;
      list_fields(record, "", list);
      return fmt::format("{}: the record's fields are [{}]", documents.place(line), list);
    });
  }

  Fields& fields_;
};

}  // namespace

FormatPointer json_format(Fields& fields) { return std::make_unique<JsonLines>(fields); }

}  // namespace shardvec
