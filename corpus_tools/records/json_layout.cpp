// The ways in which JSON records lie in a file: one a line, one after another over many lines, or in an array.
#include "corpus_tools/records/json.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kJoinedFileMark = "\xef\xbb\xbf";

// Where the string that opens there closes, or kNowhere.
size_t json_string_end(std::string_view text, size_t at) {
  while ((at = text.find('"', at + 1)) != kNowhere) {
    const size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) break;
  }
  return at;
}

// Of the value that starts the text, by its brackets and quotes alone. kNowhere if it may go on past the text.
size_t json_value_size(std::string_view text) {
  if (text.substr(0, 1).find_first_of("[{\"") == kNowhere) return text.find_first_of(",[]{}\" \t\n", 1);
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' && (at = json_string_end(text, at)) == kNowhere) break;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (depth == 0) return at + 1;
  }
  return kNowhere;
}

RecordFormat json_lines(Fields& fields, bool only_objects) {
  const auto extract = [&fields, only_objects](std::string_view text, Documents& documents) {
    const JsonReader add = json_reader(fields, documents, only_objects);
    while (!text.empty()) {
      std::string_view line = trim(take_until(text, '\n'));
      if (line.starts_with(kJoinedFileMark)) line.remove_prefix(kJoinedFileMark.size());
      if (!line.empty()) add(line, text.size());
    }
  };
  const auto cut = [](std::string_view text) { return text.rfind('\n') + 1; };
  return {.whole_records = cut, .extract = extract, .has_fields = true, .is_cut_at_lines = true};
}

void skip_separators(std::string_view& text) {
  while (!text.empty() && (is_blank(text[0]) || text[0] == ',' || text[0] == ';')) text.remove_prefix(1);
}

// False if the array has closed, and no other follows it as where files were joined.
bool skip_to_value(std::string_view& text, bool in_array) {
  for (;;) {
    skip_separators(text);
    const bool closes = in_array && text.starts_with(']');
    if (closes) skip_separators(text = text.substr(1));
    if (text.starts_with(kJoinedFileMark)) text.remove_prefix(kJoinedFileMark.size());
    if (!closes) return true;
    if (!text.starts_with('[')) return false;
    text.remove_prefix(1);
  }
}

size_t cut_json_values(bool in_array, std::string_view text) {
  size_t last = 0;
  for (std::string_view rest = text; skip_to_value(rest, in_array) && !rest.empty();) {
    // The last few bytes may be the start of a byte order mark.
    if (rest.size() >= kJoinedFileMark.size()) last = text.size() - rest.size();
    rest.remove_prefix(std::min(json_value_size(rest), rest.size()));
  }
  return last;
}

// The text starts after the array's opening bracket, if it has one. A chunk is cut just before a value, so the last
// chunk holds the closing bracket, and none needs to know of another.
RecordFormat json_values(Fields& fields, bool in_array, size_t start) {
  const auto extract = [&fields, in_array](std::string_view text, Documents& documents) {
    const JsonReader add = json_reader(fields, documents, !in_array);
    while (skip_to_value(text, in_array)) {
      if (text.empty()) {
        if (in_array && documents.ends_file())
          documents.malformed(text, "the JSON array has no closing bracket, so the file may be truncated");
        return;
      }
      const size_t size = json_value_size(text);
      if (size == kNowhere && documents.ends_file()) {
        return documents.malformed(text, "the JSON that starts here is never closed, so the file may be truncated");
      }
      const std::string_view value = text.substr(0, size);
      text.remove_prefix(value.size());
      add(value, text.size());
    }
    if (!text.empty()) {
      documents.malformed(text, "text follows the JSON array (if this is not JSON, give ⟦input-format⟧ lines)");
    }
  };
  return {std::bind_front(cut_json_values, in_array), extract, true, start};
}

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
    if (!has_objects && (is_lone_list || has_array_lines(text))) return json_lines(fields, false);
    if (has_objects || is_expected || is_one_array(text)) return json_values(fields, true, start + 1);
  }
  if (opens_with(text, "{\"")) {
    std::string_view rest = text;
    const bool is_spread = !trim(take_until(rest, '\n')).ends_with('}') && !rest.empty() && !rest.starts_with('{');
    if (is_spread || is_assigned) return json_values(fields, false, start);
  } else if (!is_expected && !has_object_lines(text)) {
    return {};
  }
  return json_lines(fields, !text.starts_with('"') || has_object_lines(text));
}

}  // namespace shardvec
