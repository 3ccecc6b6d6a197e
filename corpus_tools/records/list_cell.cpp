#include "corpus_tools/records/list_cell.hpp"

#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

// Of the bracket, quoted string or bare word that starts the text. kNowhere if a string is not closed.
size_t list_part_size(std::string_view text) {
  if (text[0] == '[' || text[0] == ']') return 1;
  if (text[0] != '\'' && text[0] != '"') return text.find_first_of("[], \n", 1);
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) return at + 1;
  }
  return kNowhere;
}

bool is_quoted(std::string_view part) { return part[0] == '\'' || part[0] == '"'; }
bool is_missing(std::string_view part) { return part == "None" || part == "nan" || part == "null"; }

// Empty if the cell is not one list.
std::vector<std::string_view> list_parts(std::string_view cell) {
  std::vector<std::string_view> parts;
  for (size_t depth = 0; !cell.empty();) {
    const size_t size = list_part_size(cell);
    if (size == kNowhere) break;
    const std::string_view part = parts.emplace_back(cell.substr(0, size));
    if (part == "[") {
      ++depth;
    } else if (part == "]") {
      if (--depth == 0) return size == cell.size() ? parts : std::vector<std::string_view>();
    } else if (!is_quoted(part) && !is_missing(part) && part.find_first_not_of("-.0123456789") != kNowhere) {
      break;
    }
    cell.remove_prefix(std::min(cell.find_first_not_of(", \n", size), cell.size()));
  }
  return {};
}

}  // namespace

bool add_list_cell(std::string_view cell, std::string_view row, Documents& documents) {
  cell = trim(cell);
  if (!cell.starts_with('[') || !cell.ends_with(']') || cell == "[...]") return false;
  const std::vector<std::string_view> parts = list_parts(cell);
  if (std::ranges::count(parts, "...") > 0) {
    documents.malformed(row, "NumPy left out the middle of this list; turn the arrays into lists before saving them");
    return true;
  }
  for (const std::string_view part : parts) {
    if (part == "[" || part == "]") {
      documents.end_list();
    } else if (!is_missing(part)) {
      documents.add_item(is_quoted(part) ? unescaped(part.substr(1, part.size() - 2)) : part);
    }
  }
  return !parts.empty();
}

}  // namespace shardvec
