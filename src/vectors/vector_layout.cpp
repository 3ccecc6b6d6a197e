#include "vector_layout.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kArrayMagic = "\x93NUMPY";

bool is_printable(char letter) { return is_gap(letter) || (letter >= ' ' && letter <= '~'); }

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
  std::string_view values = take_until(rows, '\n');
  take_field(values);
  const Cells fields = split_fields(values);
  if (fields.empty() || !parse_decimal(fields.back())) return false;
  return plain || (std::ranges::all_of(values, is_printable) && values.size() >= (fields.size() == dim ? 4 : 24));
}

[[noreturn]] void refuse_foreign(std::string_view start, const std::string& name) {
  if (start.starts_with("PAR1")) fail("{}: is a Parquet file; save the table as CSV", name);
  if (start.starts_with('\x80')) fail("{}: is a Python pickle; in gensim, export it with save_word2vec_format", name);
  if (start.starts_with("\x89SVPAK")) {
    fail("{}: is a pack, which holds no vectors and opens only as a plain file; give it uncompressed to `train`", name);
  }
  if (start.starts_with("\x89SVCKP") || start.starts_with("\x89SVVEC")) {
    fail("{}: is a checkpoint or a model, which opens only as a plain file; decompress it, and give its name", name);
  }
  // Its first numbers are the dimension, the window and the epochs.
  if (start.size() > 12 && start[0] != '\0' && start[3] == '\0' && start.substr(5, 3) == std::string_view("\0\0\0", 3))
    fail("{}: may be a fastText model from before 2017, which is not read; give the .vec file that came with it", name);
  fail(
      "{}: not a vector file: it begins '{}', which is neither a `rows dimensions` header nor a word with its values. "
      "Give word2vec binary or text, GloVe, fastText .vec, or a table of one column of words and the rest of numbers; "
      "`shardvec train` makes vectors from a corpus",
      name, excerpt(take_until(start, '\n')));
}

void set_shape(VectorLayout& layout, std::string_view rows, std::string_view dim, const std::string& name) {
  layout.rows = parse_number<uint32_t>(rows).value_or(0);
  layout.dim = parse_number<size_t>(dim).value_or(0);
  if (layout.rows == 0U || layout.dim == 0 || layout.dim > kMaxVectorDim) {
    fail("{}: its header claims {} rows of {} dimensions, which cannot be; copy or export the file again", name,
         excerpt(rows), excerpt(dim));
  }
}

// The header is a Python dictionary that ends in a newline.
VectorLayout array_layout(std::string_view start, const std::string& name) {
  const size_t end = start.find('\n', start.find('{'));
  if (end == kNowhere) fail("{}: the NumPy header is cut short; copy or export the file again", name);
  std::string header(start.substr(0, end));
  std::erase(header, ' ');
  const auto says = [&](std::string_view text) { return header.find(text) != kNowhere; };
  std::string_view shape = std::string_view(header).substr(std::min(header.size(), header.rfind('(') + 1));
  shape = take_until(shape, ')');
  const std::string_view rows = take_until(shape, ',');
  if (!(says("'descr':'<f4'") || says("'descr':'<f8'")) || !says("'fortran_order':False") || !is_digits(shape)) {
    fail("{}: is not a NumPy matrix of float32 or float64 in C order; save numpy.ascontiguousarray(matrix, 'float32')",
         name);
  }
  VectorLayout layout{.format = VectorFormat::npy, .header_bytes = end + 1, .may_have_words = false};
  layout.value_bytes = says("<f8") ? sizeof(double) : sizeof(float);
  set_shape(layout, rows, shape, name);
  return layout;
}

// One comma among points is damage, so the first row decides, unless it is all zeros.
bool allows_decimal_commas(std::string_view rows) {
  std::string_view values = take_until(rows, '\n');
  take_field(values);
  return values.find(',') != kNowhere || values.find_first_of("123456789") == kNowhere;
}

VectorLayout text_layout(std::string_view start, const std::string& name) {
  std::string_view rest = start;
  const std::string_view line = take_until(rest, '\n');
  const Cells fields = split_fields(line);
  if (fields.size() == 2 && is_digits(fields[0]) && is_digits(fields[1])) {
    VectorLayout layout{.header_bytes = start.size() - rest.size(),
                        .allows_decimal_commas = allows_decimal_commas(rest)};
    set_shape(layout, fields[0], fields[1], name);
    layout.format = rows_are_text(rest, layout.dim) ? VectorFormat::text : VectorFormat::binary;
    return layout;
  }
  if (std::optional<VectorLayout> table = table_layout(start, name)) return std::move(*table);

  VectorLayout layout{.allows_decimal_commas = allows_decimal_commas(start)};
  // The first word may be a phrase, but no value comes before a tab that follows it.
  const size_t word_fields = line.find('\t') == kNowhere ? 1 : split_fields(line.substr(0, line.find('\t'))).size();
  while (layout.dim + word_fields < fields.size() && parse_decimal(fields[fields.size() - 1 - layout.dim]))
    ++layout.dim;
  layout.may_lack_words =
      layout.dim + 1 == fields.size() && trim_gaps(line).find(' ') == kNowhere && parse_decimal(fields[0]);
  layout.may_have_words = layout.dim > 0 && (!layout.may_lack_words || is_digits(fields[0]));
  // A sentence that ends in a number is no row.
  const bool is_mostly_values = layout.dim > 0 && (2 * layout.dim >= fields.size() || word_fields > 1);
  if (layout.dim >= kMaxVectorDim || !(is_mostly_values || layout.may_lack_words)) refuse_foreign(start, name);
  return layout;
}

}  // namespace

bool needs_decoding(std::string_view start) {
  const bool has_mac_lines =
      start.find('\n') == kNowhere && start.find('\r') < start.size() - 1 && is_plain_text(start);
  return has_mac_lines || start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

VectorLayout detect_layout(std::string_view start, const std::string& name) {
  if (start.starts_with(kArrayMagic)) return array_layout(start, name);
  const size_t first = start.find_first_not_of("\r\n", start.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  if (first == kNowhere) fail("{}: is empty; give a file of vectors", name);
  VectorLayout layout = text_layout(start.substr(first), name);
  layout.header_bytes += first;
  return layout;
}

}  // namespace shardvec
