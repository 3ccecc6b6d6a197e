#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"
#include "vectors/vector_layout.hpp"

namespace shardvec {
namespace {

bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

float parse_value(std::string_view field, const VectorLayout& layout) {
  // Too small for a float is zero, but from_chars calls it an error.
  std::optional<double> value = parse_number<float>(field);
  if (!value) value = parse_decimal(field);
  if (!value) fail("holds '{}' where a number should be", excerpt(field));
  if (!layout.allows_decimal_commas && field.find(',') != kNowhere) {
    fail("holds '{}', with a decimal comma, though row 1 has none", excerpt(field));
  }
  if (!fits_float(*value)) fail("holds '{}', which is NaN, infinite or too large", excerpt(field));
  return static_cast<float>(*value);
}

size_t count_fields(std::string_view text) {
  size_t fields = 0;
  while (!take_field(text).empty()) ++fields;
  return fields;
}

// Takes the later parts of a phrase off the text, unless they could be values. A whole number, as in `route 66`, is
// told from a value only where the values have fractions, and only once the first row has proved the dimension.
bool take_phrase(std::string_view& text, size_t parts, bool is_first) {
  std::string_view part;
  for (; parts > 0; --parts) {
    part = take_field(text);
    if (!is_digits(part) && !is_letter(part[0]) && parse_decimal(part)) return false;
  }
  std::string_view values = text;
  return !is_digits(part) || (!is_first && take_field(values).find_first_of(".,") != kNowhere);
}

// Leaves the values in `line`.
std::string_view take_word(std::string_view& line, size_t dim, bool is_first) {
  const size_t fields = count_fields(line);
  if (fields == dim && is_gap(line.front())) {
    // The word is white space, or nothing.
    if (std::string_view rest = line; parse_decimal(take_field(rest))) {
      return line.substr(0, line.find_first_not_of(" \t\r") - 1);
    }
  }
  const size_t tab = line.find('\t');
  if (fields > dim + 1 && tab != kNowhere && count_fields(line.substr(tab)) == dim) return take_until(line, '\t');

  const std::string_view whole = line;
  take_field(line);
  if (fields <= dim) fail("has {} values, but should have {}", fields - 1, dim);
  if (!take_phrase(line, fields - dim - 1, is_first)) {
    fail("has {} values, but should have {} (if its word holds a space, write _ for it)", fields - 1, dim);
  }
  return trim_gaps(whole.substr(0, whole.size() - line.size()));
}

std::string parse_table_row(std::string_view line, const VectorLayout& layout, std::span<float> values) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  TableRow row;
  row.take(line, layout.dialect);
  if (row.is_faulty()) fail("has a quote that is not closed (or a cell holds a line break)");
  Cells cells = row.cells();
  if (cells.size() > layout.columns) {
    fail("has {} cells, but should have {} (a word with a separator, or a decimal comma between commas, needs quotes)",
         cells.size(), layout.columns);
  }
  cells.resize(layout.columns);
  const bool is_missing =
      std::ranges::all_of(layout.value_columns, [&](size_t column) { return is_missing_value(cells[column]); });
  for (size_t k = 0; k < values.size() && !is_missing; ++k) {
    const size_t column = layout.value_columns[k];
    if (cells[column].empty()) fail("has no value in column {}", column + 1);
    values[k] = parse_value(cells[column], layout);
  }
  return std::string(csv_word(row.cell(layout.word_column)));
}

// Text or shifted bytes, read as floats, have wild exponents. A space as the top byte gives about 1e-19.
bool are_likely_values(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(float)) {
    float value = 0;
    std::memcpy(&value, bytes.data() + at, sizeof(float));
    if (value != 0 && !(std::abs(value) > 1e-15F && std::abs(value) < 1e8F)) return false;
  }
  return true;
}

}  // namespace

std::string parse_text_row(std::string_view line, const VectorLayout& layout, bool is_first, std::span<float> values) {
  if (layout.format == VectorFormat::csv) return parse_table_row(line, layout, values);
  std::string_view word;
  if (layout.format != VectorFormat::projector) {
    word = take_word(line, values.size(), is_first);
  } else if (const size_t fields = count_fields(line); fields != values.size()) {
    fail("has {} values, but should have {}", fields, values.size());
  }
  if (std::string_view first = line;
      is_missing_value(take_field(first)) && std::ranges::all_of(split_fields(line), is_missing_value))
    return std::string(word);
  for (float& value : values) value = parse_value(take_field(line), layout);
  return std::string(word);
}

// Nothing marks a word's end but a space, which the values may hold too. So a later space is taken only if text leads
// up to it and likely values follow it, and the first space fails by its values or by the newline after them.
size_t binary_word_size(std::string_view row, size_t first_space, size_t dim, RowEnd end) {
  const size_t bytes = dim * sizeof(float);
  const auto is_likely = [&](size_t space) { return are_likely_values(row.substr(space + 1, bytes)); };
  const auto ends_line = [&](size_t space) {
    const std::string_view after = row.substr(space + 1 + bytes);
    return after.empty() ? end.end_of_file : end.newline && after[0] == '\n';
  };
  const size_t last = std::min(row.size() - bytes, first_space + 1 + kLongestPhrase);
  for (size_t at = first_space + 1, size = 0; at < last; at += size) {
    size = character_size(row.substr(at));
    if (size == 0 || (is_blank(row[at]) && row[at] != ' ')) break;
    if (row[at] != ' ' || !is_likely(at)) continue;
    if (ends_line(at) == ends_line(first_space) ? !is_likely(first_space) : ends_line(at)) return at;
  }
  return first_space;
}

void copy_raw_values(std::string_view bytes, std::span<float> values) {
  if (bytes.size() == values.size_bytes()) {
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return;
  }
  for (size_t k = 0; k < values.size(); ++k) {
    double value = 0;
    std::memcpy(&value, bytes.data() + k * sizeof(double), sizeof(double));
    values[k] =
        fits_float(value) || std::isnan(value) ? static_cast<float>(value) : std::numeric_limits<float>::infinity();
  }
}

}  // namespace shardvec
