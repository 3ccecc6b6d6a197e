// The ways in which JSON records lie in a file: one a line, one after another over many lines, or in an array.
#include "corpus_tools/records/json.hpp"
#include "corpus_tools/records/json_text.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kJoinedFileMark = "\xef\xbb\xbf";

class JsonLines : public RecordFormat {
 public:
  JsonLines(Fields& fields, bool only_objects) : fields_(fields), only_objects_(only_objects) {}

  bool has_fields() const override { return true; }

  size_t whole_records(std::string_view text) const override { return text.rfind('\n') + 1; }

  void extract(std::string_view text, Documents& documents) const override {
    JsonRecords records(fields_, documents, only_objects_);
    while (!text.empty()) {
      std::string_view line = trim(take_until(text, '\n'));
      if (line.starts_with(kJoinedFileMark)) line.remove_prefix(kJoinedFileMark.size());
      if (!line.empty()) records.add(line, text.size());
    }
  }

 private:
  Fields& fields_;
  bool only_objects_;
};

// The text starts after the array's opening bracket, if it has one. A chunk is cut just before a value, so the last
// chunk holds the closing bracket, and none needs to know of another.
class JsonValues : public RecordFormat {
 public:
  JsonValues(Fields& fields, bool in_array) : fields_(fields), in_array_(in_array) {}

  bool has_fields() const override { return true; }

  size_t whole_records(std::string_view text) const override {
    size_t last = 0;
    for (std::string_view rest = text; skip_to_value(rest) && !rest.empty();) {
      // The last few bytes may be the start of a byte order mark.
      if (rest.size() >= kJoinedFileMark.size()) last = text.size() - rest.size();
      rest.remove_prefix(std::min(json_value_size(rest), rest.size()));
    }
    return last;
  }

  void extract(std::string_view text, Documents& documents) const override {
    JsonRecords records(fields_, documents, !in_array_);
    while (skip_to_value(text)) {
      if (text.empty()) {
        if (in_array_ && documents.ends_file())
          documents.malformed(text, "the JSON array has no closing bracket, so the file may be truncated");
        return;
      }
      const size_t size = json_value_size(text);
      if (size == kNowhere && documents.ends_file()) {
        return documents.malformed(text, "the JSON that starts here is never closed, so the file may be truncated");
      }
      const std::string_view value = text.substr(0, size);
      text.remove_prefix(value.size());
      records.add(value, text.size());
    }
    if (!text.empty()) {
      documents.malformed(text, "text follows the JSON array (if this is not JSON, give ⟦input-format⟧ lines)");
    }
  }

 private:
  static void skip_any_of(std::string_view& text, std::string_view letters) {
    while (!text.empty() && (is_blank(text[0]) || letters.find(text[0]) != kNowhere)) text.remove_prefix(1);
  }

  // False if the array has closed, and no other follows it as where files were joined.
  bool skip_to_value(std::string_view& text) const {
    for (;;) {
      skip_any_of(text, ",;");
      const bool closes = in_array_ && text.starts_with(']');
      if (closes) skip_any_of(text = text.substr(1), ",;");
      if (text.starts_with(kJoinedFileMark)) text.remove_prefix(kJoinedFileMark.size());
      if (!closes) return true;
      if (!text.starts_with('[')) return false;
      text.remove_prefix(1);
    }
  }

  Fields& fields_;
  bool in_array_;
};

// Whether the text starts with these characters, blanks aside.
bool opens_with(std::string_view text, std::string_view characters) {
  for (const char expected : characters) {
    text = trim(text);
    if (!text.starts_with(expected)) return false;
    text.remove_prefix(1);
  }
  return true;
}

// A damaged first line must not turn the whole file into plain text.
bool has_object_lines(std::string_view text) {
  int objects = 0;
  for (int line = 0; line < 5 && !(text = trim(text)).empty(); ++line) {
    if (opens_with(take_until(text, '\n'), "{\"")) ++objects;
  }
  return objects >= 2;
}

bool has_array_lines(std::string_view text) {
  if (!is_json(take_until(text, '\n')) || !opens_with(text, "[")) return false;
  text = trim(text);
  const std::string_view second = take_until(text, '\n');
  // The last line of the head may be cut short.
  return is_json(second) || (text.empty() && json_value_size(second) == kNowhere);
}

// Prose, logs and wiki text may start with a bracket too.
bool is_one_array(std::string_view text) {
  if (const size_t size = json_value_size(text); size != kNowhere) {
    return is_json(text.substr(0, size)) && text.find_first_not_of("; \t\n", size) == kNowhere;
  }
  text = trim(text.substr(1));
  const size_t first = json_value_size(text);
  return first != kNowhere && is_json(text.substr(0, first)) && opens_with(text.substr(first), ",");
}

// What follows `window.posts =` or `export default`; else the text itself.
std::string_view after_assignment(std::string_view text, bool is_script) {
  constexpr size_t kLongestName = 200;
  constexpr std::string_view kExport = "export default";
  const std::string_view name = text.starts_with(kExport) ? kExport : text.substr(0, text.find('='));
  const auto is_in_name = [](char letter) {
    return is_letter(letter) || is_digit(letter) || std::string_view(" ._$[]'\"").find(letter) != kNowhere;
  };
  if (name.size() >= std::min(text.size(), kLongestName) || name.empty() || name[0] == '[' || name[0] == '"' ||
      !std::ranges::all_of(name, is_in_name)) {
    return text;
  }
  const std::string_view value = trim(text.substr(name.size() + (name == kExport ? 0 : 1)));
  const bool is_data = opens_with(value, "{\"") || (value.starts_with('[') && is_one_array(value));
  return opens_with(value, "[{\"") || (is_script && is_data) ? value : text;
}

}  // namespace

FoundRecords find_json(std::string_view head, JsonHint hint, Fields& fields) {
  const std::string_view whole = trim(head);
  const std::string_view text = after_assignment(whole, hint != JsonHint::none);
  const auto start = static_cast<size_t>(text.data() - head.data());
  const bool is_assigned = text.size() < whole.size();
  const bool is_expected = is_assigned || hint == JsonHint::json || hint == JsonHint::json_lines;
  const bool starts_with_stray_list =
      text.starts_with('[') && is_json(text.substr(0, text.find('\n'))) && has_object_lines(text);
  if (text.starts_with('[') && !starts_with_stray_list) {
    const bool has_objects = opens_with(text, "[{\"");
    // Alone in a file that is named for its lines, a flat list is one line of tokens.
    const bool is_lone_list = hint == JsonHint::json_lines && text.find('\n') == kNowhere && !opens_with(text, "[[");
    if (!has_objects && (is_lone_list || has_array_lines(text))) return {std::make_unique<JsonLines>(fields, false)};
    if (has_objects || is_expected || is_one_array(text))
      return {std::make_unique<JsonValues>(fields, true), start + 1};
  }
  if (opens_with(text, "{\"")) {
    std::string_view rest = text;
    const bool is_spread = !trim(take_until(rest, '\n')).ends_with('}') && !rest.empty() && !rest.starts_with('{');
    if (is_spread || is_assigned) return {std::make_unique<JsonValues>(fields, false), start};
  } else if (!is_expected && !has_object_lines(text)) {
    return {};
  }
  return {std::make_unique<JsonLines>(fields, !text.starts_with('"') || has_object_lines(text))};
}

}  // namespace shardvec
