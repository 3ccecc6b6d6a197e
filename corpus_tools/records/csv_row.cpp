#include "corpus_tools/records/csv_row.hpp"

#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

size_t closing_quote(std::string_view text, size_t opening) {
  size_t at = text.find('"', opening + 1);
  while (at != kNowhere && at + 1 < text.size() && text[at + 1] == '"') at = text.find('"', at + 2);
  return at;
}

size_t skip_spaces(std::string_view text, size_t at) { return std::min(text.find_first_not_of(' ', at), text.size()); }

}  // namespace

void CsvRow::take(std::string_view& text, CsvDialect dialect) {
  cells_.clear();
  fault_ = {};
  is_open_ = false;
  const auto line_end_from = [&](size_t from) { return std::min(text.find('\n', from), text.size()); };
  size_t line_end = line_end_from(0);
  for (size_t at = 0; at <= line_end; ++at) {
    const size_t opening = skip_spaces(text, at);
    if (!dialect.has_quotes || opening == text.size() || text[opening] != '"') {
      const size_t end = std::min(text.substr(0, line_end).find(dialect.separator, at), line_end);
      cells_.push_back({text.substr(at, end - at), false});
      at = end;
      continue;
    }
    // After a fault the row ends with the line that it began on, so that a stray quote costs no later row.
    const size_t closing = closing_quote(text, opening);
    at = closing == kNowhere ? text.size() : skip_spaces(text, closing + 1);
    is_open_ = at == text.size();
    if (closing == kNowhere || (at < text.size() && text[at] != dialect.separator && text[at] != '\n')) {
      fault_ = "a quoted cell is not closed at its end (if quotation marks are plain text here, give --no-quotes)";
      break;
    }
    cells_.push_back({text.substr(opening + 1, closing - opening - 1), true});
    if (at > line_end) line_end = line_end_from(at);
  }
  is_open_ |= line_end == text.size();
  text_ = text.substr(0, line_end);
  text.remove_prefix(std::min(line_end + 1, text.size()));
}

std::string CsvRow::cell(size_t index) const {
  if (index >= cells_.size()) return {};
  std::string_view rest = cells_[index].text;
  if (!cells_[index].is_quoted) return std::string(trim(rest));
  std::string text;
  for (size_t quote = 0; (quote = rest.find('"')) != kNowhere; rest.remove_prefix(quote + 2)) {
    text.append(rest.substr(0, quote + 1));
  }
  return text.append(rest);
}

size_t CsvRow::filled_size() const {
  size_t size = cells_.size();
  while (size > 0 && trim(cells_[size - 1].text).empty()) --size;
  return size;
}

}  // namespace shardvec
