#include "vector_layout.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "fields.hpp"

namespace shardvec {
namespace {

size_t count_fields(std::string_view text) {
  size_t fields = 0;
  while (!take_field(text).empty()) ++fields;
  return fields;
}

bool is_digits(std::string_view field) {
  return !field.empty() && field.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_printable(char letter) { return is_blank(letter) || (letter >= ' ' && letter <= '~'); }

// Looks at the first few thousand bytes only.
bool is_plain_text(std::string_view text) {
  for (size_t at = 0; at < std::min<size_t>(text.size(), 4096);) {
    const size_t size = character_size(text.substr(at));
    if (size == 0 || (size == 1 && !is_printable(text[at]) && text[at] != '\n')) return false;
    at += size;
  }
  return true;
}

// Raw floats can spell a digit or a newline by chance, and a damaged text file must still be reported as text, so
// neither the first row's parsing nor its failing settles the matter alone.
bool rows_are_text(std::string_view rows, size_t dim) {
  const bool plain = is_plain_text(rows);
  if (plain && rows.size() >= 64) return true;
  std::string_view values = take_line(rows);
  take_field(values);
  if (!std::ranges::all_of(values, is_printable)) return false;
  const bool is_no_accident = values.size() >= (count_fields(values) == dim ? 4 : 24);
  return parse_number<double>(take_field(values)) && (plain || is_no_accident);
}

[[noreturn]] void refuse_foreign(std::string_view start, const std::string& name) {
  if (start.starts_with("\x93NUMPY")) fail("{}: is a NumPy array, which has no words; use its .bin or .vec file", name);
  if (start.starts_with("\xBA\x16\x4F\x2F")) fail("{}: is a whole fastText model; use its .vec file", name);
  if (start.starts_with('\x80')) fail("{}: is a Python pickle; in gensim, export it with save_word2vec_format", name);
  if (start.starts_with("\x89SVPAK")) {
    fail("{}: is a pack, which holds no vectors and opens only as a plain file; give it uncompressed to `train`", name);
  }
  if (start.starts_with("\x89SVCKP")) {
    fail("{}: is a checkpoint, which opens only as a plain file; decompress it, and give its name", name);
  }
  fail(
      "{}: not a vector file: it begins '{}', which is neither a `rows dimensions` header nor a word with its values. "
      "Give word2vec binary or text, GloVe, or fastText .vec; `shardvec train` makes vectors from a corpus",
      name, excerpt(take_line(start)));
}

float parse_value(std::string_view field) {
  // Too small for a float is zero, but from_chars calls it an error.
  std::optional<double> value = parse_number<float>(field);
  if (!value) value = parse_number<double>(field);
  if (!value) fail("holds '{}' where a number should be", excerpt(field));
  if (!(std::abs(*value) <= std::numeric_limits<float>::max())) {
    fail("holds '{}', which is NaN, infinite or too large", excerpt(field));
  }
  return static_cast<float>(*value);
}

}  // namespace

VectorLayout detect_layout(std::string_view start, const std::string& name) {
  if (start.empty()) fail("{}: is empty; give a file of vectors", name);
  std::string_view rest = start.substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  const size_t mark_bytes = start.size() - rest.size();
  std::string_view line = take_line(rest);
  const size_t fields = count_fields(line);
  const std::string_view first = take_field(line);
  const std::string_view second = take_field(line);

  if (fields == 2 && is_digits(first) && is_digits(second)) {
    const std::optional<uint32_t> rows = parse_number<uint32_t>(first);
    const size_t dim = parse_number<size_t>(second).value_or(0);
    if (!rows || *rows == 0 || dim == 0 || dim > kMaxVectorDim) {
      fail("{}: its header claims {} rows of {} dimensions, which cannot be; copy or export the file again", name,
           excerpt(first), excerpt(second));
    }
    return {rows_are_text(rest, dim) ? VectorFormat::text : VectorFormat::binary, rows, dim,
            start.size() - rest.size()};
  }
  if (!parse_number<double>(second) || fields - 1 > kMaxVectorDim) refuse_foreign(start, name);
  // Otherwise each row's first value would pass for its word.
  if (line.starts_with('\t') && parse_number<double>(first) && !is_digits(first)) {
    fail("{}: holds values without words, as for the Embedding Projector; use its .bin or .vec file", name);
  }
  return {VectorFormat::glove, std::nullopt, fields - 1, mark_bytes};
}

std::string_view parse_text_row(std::string_view line, std::span<float> values) {
  line = trim(line);
  std::string_view rest = line;
  take_field(rest);
  // Some published GloVe files have words with spaces in them, such as ". . .".
  const size_t fields = count_fields(rest);
  size_t left = fields;
  while (left > values.size() && !parse_number<double>(take_field(rest))) --left;
  if (left != values.size()) fail("has {} values, but should have {}", fields, values.size());

  const std::string_view word = line.substr(0, line.size() - rest.size());
  for (float& value : values) value = parse_value(take_field(rest));
  return word;
}

}  // namespace shardvec
