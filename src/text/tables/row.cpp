#include "text/tables/row.hpp"

#include <cmath>

#include "text/spelling/unicode.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

size_t closing_quote(std::string_view text, size_t opening) {
  size_t at = text.find('"', opening + 1);
  while (at != kNowhere && at + 1 < text.size() && text[at + 1] == '"') at = text.find('"', at + 2);
  return at;
}

// Looking past apostrophes keeps "=a" and "'=a" apart, so the guard can be undone.
bool looks_like_formula(std::string_view word) {
  const size_t first = word.find_first_not_of('\'');
  return first != kNowhere && std::string_view("=+-@").find(word[first]) != kNowhere;
}

}  // namespace

void TableRow::take(std::string_view& text, Dialect dialect) {
  cells_.clear();
  is_faulty_ = is_open_ = false;
  const bool is_spaced = dialect.separator == ' ';
  const auto past_padding = [&](size_t at) {
    return std::min(text.find_first_not_of(is_spaced ? " \t" : " ", at), text.size());
  };
  const auto line_end_from = [&](size_t from) { return std::min(text.find('\n', from), text.size()); };
  size_t line_end = line_end_from(0);
  for (size_t at = 0; at <= line_end; ++at) {
    const size_t opening = past_padding(at);
    if (is_spaced && opening == line_end) break;
    const std::string_view line = text.substr(0, line_end);
    if (!dialect.has_quotes || opening == text.size() || text[opening] != '"') {
      at = is_spaced ? line.find_first_of(" \t", opening) : line.find(dialect.separator, opening);
      at = dialect.is_numbered && !cells_.empty() ? line_end : std::min(at, line_end);
      cells_.push_back({text.substr(opening, at - opening), false});
      continue;
    }
    // After a fault the row ends with the line that it began on, so that a stray quote costs no later row.
    const size_t closing = closing_quote(text, opening);
    at = closing == kNowhere ? text.size() : is_spaced ? closing + 1 : past_padding(closing + 1);
    is_open_ = at == text.size();
    is_faulty_ = closing == kNowhere || (at < text.size() && text[at] != dialect.separator && text[at] != '\n');
    if (is_faulty_) break;
    cells_.push_back({text.substr(opening + 1, closing - opening - 1), true});
    if (at > line_end) line_end = line_end_from(at);
  }
  is_open_ |= line_end == text.size();
  text_ = text.substr(0, line_end);
  text.remove_prefix(std::min(line_end + 1, text.size()));
}

std::string TableRow::cell(size_t index) const {
  if (index >= cells_.size()) return {};
  std::string_view rest = cells_[index].text;
  if (!cells_[index].is_quoted) return std::string(without_padding(rest));
  std::string text;
  for (size_t quote = 0; (quote = rest.find('"')) != kNowhere; rest.remove_prefix(quote + 2)) {
    text.append(rest.substr(0, quote + 1));
  }
  return text.append(rest);
}

size_t TableRow::filled_size() const {
  size_t size = cells_.size();
  while (size > 0 && without_padding(cells_[size - 1].text).empty()) --size;
  return size;
}

Cells TableRow::cells() const {
  Cells filled(filled_size());
  for (size_t index = 0; index < filled.size(); ++index) filled[index] = csv_word(without_padding(cell(index)));
  return filled;
}

bool TableRow::is_comment() const {
  const std::string_view line = trim(text_);
  if (line.starts_with("```")) return true;
  if (line.substr(0, 1).find_first_of("#;%") != 0 && !line.starts_with("//")) return false;
  const size_t end = line.find_first_not_of("#;%/-=*");
  return end == kNowhere || line[end] == ' ';
}

std::optional<double> cell_number(std::string_view cell) {
  constexpr size_t kLongest = 100;
  if (cell.size() > kLongest ||
      std::ranges::all_of(cell.substr(0, 4), [](char byte) { return is_letter(byte) || byte == ' '; }))
    return std::nullopt;
  // Wide digits, and the minus sign of typesetters.
  std::string plain;
  if (!std::ranges::all_of(cell, is_ascii)) {
    plain = respell(cell, {});
    if (const size_t point = plain.find("\uff0e"); point != kNowhere) plain.replace(point, 3, ".");
    cell = plain;
  }
  std::string_view size = cell;
  if (cell.starts_with('(') && cell.ends_with(')')) size = cell.substr(1, cell.size() - 2);
  if (cell.ends_with('-')) size.remove_suffix(1);
  const std::optional<double> value = parse_decimal(size);
  if (!value || !(std::abs(*value) < 1e100)) return std::nullopt;
  return size == cell ? *value : -*value;
}

bool is_missing_value(std::string_view cell) {
  return cell.size() <= 4 &&
         is_among(ascii_lower(cell), {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "-", ".", "?"});
}

bool is_summary_label(std::string_view cell) {
  return is_among(heading_key(cell), {"", "total", "totals", "grandtotal", "sum", "mean", "average", "all"});
}

std::string heading_key(std::string_view heading) {
  constexpr size_t kLongestKey = 1000;
  heading = without_padding(heading.substr(0, kLongestKey));
  std::string key = std::ranges::all_of(heading, is_ascii) ? ascii_lower(heading) : respell(heading, {});
  std::erase_if(key, [](char byte) { return is_ascii(byte) && !is_letter(byte) && !is_digit(byte); });
  return key;
}

std::string csv_field(std::string_view word) {
  std::string field = looks_like_formula(word) ? "\"'" : "\"";
  for (const char letter : word) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string_view csv_word(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && looks_like_formula(cell) ? 1 : 0);
}

}  // namespace shardvec
