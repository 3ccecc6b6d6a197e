#include "vectors/vector_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "files/streams.hpp"
#include "text/tables/row.hpp"
#include "vectors/model_file.hpp"

namespace shardvec {
namespace {

// Values formatted between two writes: at most 4 MB as text.
constexpr size_t kBatchValues = size_t{1} << 18;

std::string npy_header(size_t rows, size_t dim) {
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  constexpr size_t kPrefix = kMagic.size() + sizeof(uint16_t);
  std::string layout = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, dim);
  layout.resize(round_up(kPrefix + layout.size() + 1, 64) - kPrefix, ' ');
  layout.back() = '\n';
  std::string header(kMagic);
  put(header, static_cast<uint16_t>(layout.size()));
  return header + layout;
}

std::string header_of(VectorFormat format, size_t rows, size_t dim) {
  if (format == VectorFormat::binary || format == VectorFormat::text) return fmt::format("{} {}\n", rows, dim);
  if (format == VectorFormat::npy) return npy_header(rows, dim);
  if (format != VectorFormat::csv) return "";
  std::string header = "word";
  for (size_t column = 1; column <= dim; ++column) header += fmt::format(",d{}", column);
  return header + '\n';
}

// Each value in the fewest digits that read back as the same float.
void append_values(std::string& out, std::span<const float> values, char separator) {
  constexpr size_t kLongest = 16;
  const size_t start = out.size();
  out.resize(start + values.size() * (kLongest + 1));
  char* end = out.data() + start;
  for (const float value : values) {
    end = std::to_chars(end, end + kLongest, value).ptr;
    *end++ = separator;
  }
  out.resize(end - out.data());
  out.back() = '\n';
}

void append_row(std::string& out, VectorFormat format, std::string_view word, std::span<const float> values) {
  if (format == VectorFormat::projector) return append_values(out, values, '\t');
  if (format == VectorFormat::csv) return append_values(out.append(csv_field(word)).append(","), values, ',');
  if (format == VectorFormat::npy) {
    out.append(as_bytes(values));
  } else if (format == VectorFormat::binary) {
    out.append(word).append(" ").append(as_bytes(values)).append("\n");
  } else {
    append_values(out.append(word).append(" "), values, ' ');
  }
}

template <class Line>
void write_word_lines(const AtomicFile& file, const Vocabulary& words, Line&& line) {
  std::string lines;
  for (uint32_t row = 0; row < words.size(); ++row) {
    lines.append(line(words.word(row), row)).push_back('\n');
    if (lines.size() < (size_t{1} << 20)) continue;
    file.write(lines);
    lines.clear();
  }
  file.write(lines);
}

template <class Number>
void write_numbered_words(AtomicFile& file, const Vocabulary& words, std::span<const Number> numbers) {
  const Respelling respelt = respell_for_format(words, VectorFormat::text, true);
  write_word_lines(file, respelt.count > 0 ? respelt.words : words,
                   [&](std::string_view word, uint32_t row) { return fmt::format("{} {}", word, numbers[row]); });
  file.commit();
}

}  // namespace

VectorWriter::VectorWriter(const Path& path, VectorFormat format, bool has_companion)
    : format_(format), file_(path, format == VectorFormat::svv ? kModelKind.magic : "") {
  const std::vector<Path> paths = vector_file_paths(path, format);
  if (paths.size() > 1) word_list_.emplace(paths[1]);
  if (is_stream(path)) return;
  companion_path_ = companion_path(path);
  if (!has_companion || format == VectorFormat::svv) return;
  if (std::error_code ignored; exists(companion_path_, ignored) && !starts_with_magic(companion_path_, kModelKind))
    fail("{}: this is in the way of the vectors' companion; move it, or choose another name", companion_path_.string());
  companion_.emplace(companion_path_, kModelKind.magic);
}

void VectorWriter::write(const Vectors& vectors, unsigned threads, const Hooks& hooks) {
  const Vocabulary& given = vectors.words;
  const Matrix& matrix = vectors.matrix;
  const std::string& name = file_.file().name();
  const Respelling respelt = format_ == VectorFormat::svv ? Respelling() : respell_for_format(given, format_, true);
  const Vocabulary& words = respelt.count > 0 ? respelt.words : given;
  if (respelt.count > 0) {
    hooks.say(Level::warning, "{}: words respelt because this format cannot hold their white space: {}", name,
              format_count(respelt.count));
  }
  if (words.size() > matrix.rows() || matrix.dim() == 0) {
    fail("{}: cannot write {} words from a matrix of {} x {}", name, words.size(), matrix.rows(), matrix.dim());
  }
  parallel_ranges(words.size(), 2048, threads, [&](size_t begin, size_t end) {
    for (auto row = static_cast<uint32_t>(begin); row < end; ++row) {
      if (has_missing_rows || std::isfinite(dot(matrix.row(row), matrix.row(row)))) continue;
      fail("{}: not written, because row {} ('{}') holds NaN or infinity; if training diverged, lower ⟦alpha⟧", name,
           row + 1, words.word(row));
    }
  });

  if (format_ == VectorFormat::svv) {
    write_model(file_.file(), vectors, threads);
  } else if (format_ == VectorFormat::fasttext) {
    write_fasttext(file_, words, vectors, hooks);
  } else {
    write_rows(words, matrix, threads, hooks);
  }
  if (word_list_) {
    write_word_lines(*word_list_, words, [&](std::string_view word, uint32_t) {
      return format_ == VectorFormat::projector ? projector_label(word) : std::string(word);
    });
  }
  const bool holds_ngrams = format_ == VectorFormat::svv || format_ == VectorFormat::fasttext;
  if (vectors.subwords && !holds_ngrams && companion_path_.empty())
    hooks.say(Level::warning, "{}: a stream gets whole words only; name a file to keep the n-grams too", name);
  if (!vectors.resamples.empty() && format_ != VectorFormat::svv && companion_path_.empty())
    hooks.say(Level::warning, "{}: a stream gets no resamples; name a file to keep them", name);
  const bool has_more = vectors.subwords || !vectors.provenance.record.empty() || vectors.context.rows() > 0 ||
                        std::ranges::any_of(words.counts(), [](uint64_t count) { return count > 0; });
  if (!has_more) companion_.reset();
  if (companion_) {
    const uint64_t of_words = word_list_ ? checksum_of_file(word_list_->file()) : 0;
    write_model(companion_->file(), vectors, threads, checksum_of_file(file_.file(), of_words), !holds_ngrams);
  }
  // Every file is whole before any replaces its predecessor.
  word_list_ ? file_.commit_with(*word_list_) : file_.commit();
  if (companion_) return companion_->commit();
  if (std::error_code ignored; starts_with_magic(companion_path_, kModelKind)) remove(companion_path_, ignored);
}

void VectorWriter::write_rows(const Vocabulary& words, const Matrix& matrix, unsigned threads,
                              const Hooks& hooks) const {
  file_.write(header_of(format_, words.size(), matrix.dim()));
  std::vector<std::string> pieces(std::clamp(threads, 1U, 64U));
  const size_t piece_rows = std::max<size_t>(1, kBatchValues / pieces.size() / matrix.dim());
  for (size_t first = 0; first < words.size(); first += piece_rows * pieces.size()) {
    if (hooks.progress) hooks.progress({"writing", "words", first, words.size()});
    parallel_for(pieces.size(), threads, [&](size_t piece) {
      // Moved out while it grows, since neighbouring strings share a cache line.
      std::string text = std::move(pieces[piece]);
      text.clear();
      const size_t begin = first + piece * piece_rows;
      for (size_t row = begin; row < std::min<size_t>(begin + piece_rows, words.size()); ++row) {
        append_row(text, format_, words.word(static_cast<uint32_t>(row)), matrix.row(row));
      }
      pieces[piece] = std::move(text);
    });
    for (const std::string& piece : pieces) file_.write(piece);
  }
}

void write_counts(AtomicFile& file, const Vocabulary& words) { write_numbered_words(file, words, words.counts()); }

void write_classes(AtomicFile& file, const Vocabulary& words, std::span<const uint32_t> classes) {
  write_numbered_words(file, words, classes);
}

}  // namespace shardvec
