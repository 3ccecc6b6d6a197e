#include "vectors/vector_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "text/input/encoding.hpp"
#include "text/strings.hpp"
#include "vectors/vector_layout.hpp"

namespace shardvec {
namespace {

constexpr size_t kLongestRow = size_t{64} << 20;
constexpr size_t kLargestRead = size_t{4} << 20;
constexpr std::string_view kEmptyRow = " \t\r,;";
constexpr std::string_view kRemedy = "copy or export the file again";

// As a spreadsheet's row of totals is.
bool ends_with_sum(const Vectors& vectors) {
  const uint32_t last = vectors.words.size() - 1;
  if (last < 2 || !is_summary_label(vectors.words.word(last))) return false;
  const std::span<const float> total = vectors.matrix.row(last);
  std::vector<float> gap(total.begin(), total.end());
  for (size_t row = 0; row < last; ++row) add_scaled(gap, vectors.matrix.row(row).data(), -1);
  return dot(gap, gap) < 1e-4 * dot(total, total);
}

class VectorReader {
 public:
  VectorReader(StreamPointer source, const VectorReadSettings& settings)
      : source_(needs_decoding(source->peek(16384)) ? unify_line_ends(decode(std::move(source), ""))
                                                    : std::move(source)),
        settings_(settings) {}

  Vectors read(ReadNotes& notes) {
    if (is_fasttext(*source_)) layout_.format = VectorFormat::fasttext;
    Vectors vectors = layout_.format == VectorFormat::fasttext ? read_fasttext(*source_, settings_) : read_rows();
    Respelling respelt = respell_for_format(vectors.words, layout_.format);
    if (respelt.count > 0) vectors.words = std::move(respelt.words);
    notes = {.format = layout_.format, .repaired_words = respelt.count};
    const bool has_total = notes.has_total = layout_.format == VectorFormat::csv && ends_with_sum(vectors);
    const uint32_t rows = vectors.words.size() - (has_total ? 1 : 0);
    const WordIndex index(vectors.words);
    keep_rows(vectors, [&](uint32_t row) { return row < rows && index.find(vectors.words.word(row)) == row; });
    notes.repeated_words = rows - vectors.words.size();
    return vectors;
  }

 private:
  Vectors read_rows() {
    find_layout();
    wanted_ = std::min(settings_.limit, layout_.rows.value_or(UINT32_MAX));
    if (layout_.rows) reserve(wanted_);
    if (layout_.format == VectorFormat::npy) {
      while (words_.size() < wanted_) read_array_row();
    } else if (layout_.format == VectorFormat::binary) {
      while (words_.size() < wanted_ && skip("\r\n")) read_binary_row();
    } else {
      while (words_.size() < wanted_ && skip("\r\n")) read_text_rows();
    }
    check_row_count();
    if (words_.empty()) fail("{}: has no row under its header; give a file of vectors", source_->name());
    Matrix matrix(words_.size(), layout_.dim, std::move(rows_));
    return {std::move(words_), std::move(matrix)};
  }

  void find_layout() {
    // The header and the first rows, or as much of a binary file as holds that many newlines.
    while (count_lines(unread_) < kLayoutLines && unread_.size() < kLongestRow / 2 && refill()) continue;
    layout_ = detect_layout(unread_, source_->name());
    unread_.remove_prefix(layout_.header_bytes);
    if (layout_.format != VectorFormat::npy && !layout_.may_lack_words) return;

    const VectorFormat format = layout_.may_lack_words ? VectorFormat::projector : VectorFormat::npy;
    const std::optional<std::string> list = settings_.word_list ? settings_.word_list(format) : std::nullopt;
    const std::string list_name = word_list_path(source_->name(), format).filename();
    if (!list && layout_.may_have_words) return;
    if (!list)
      fail("{}: holds values without words; put {} beside it, with one word a line", source_->name(), list_name);
    listed_ = listed_words(*list, format);
    if (listed_.empty() || listed_.size() != layout_.rows.value_or(listed_.size())) {
      fail("{}: has {} rows, but {} lists {} words; they must come from one export", source_->name(),
           layout_.rows ? format_count(*layout_.rows) : "some", list_name, format_count(listed_.size()));
    }
    if (format == VectorFormat::projector) ++layout_.dim;
    layout_.format = format;
    layout_.rows = listed_.size();
    promise_ = "its word list";
  }

  // Keeps the unread bytes and adds more. False at the end of the file.
  bool refill() {
    if (ended_) return false;
    if (unread_.size() > kLongestRow) fail_row(words_.size(), unread_, "never ends");
    if (settings_.progress) settings_.progress({"reading", "words", words_.size(), layout_.rows ? wanted_ : 0});
    const size_t kept = unread_.size();
    buffer_.erase(0, buffer_.size() - kept);
    buffer_.resize(kept + read_size_);
    const size_t added = source_->read({buffer_.data() + kept, read_size_});
    ended_ = added < read_size_;
    buffer_.resize(kept + added);
    unread_ = buffer_;
    read_size_ = std::min(read_size_ * 2, kLargestRead);
    return added > 0;
  }

  // False if nothing else is left.
  bool skip(std::string_view letters) {
    do {
      unread_.remove_prefix(std::min(unread_.size(), unread_.find_first_not_of(letters)));
    } while (unread_.empty() && refill());
    return !unread_.empty();
  }

  template <class Kind = Error>
  [[noreturn]] void fail_row(size_t row, std::string_view start, std::string_view problem) const {
    if (layout_.format == VectorFormat::csv) start = take_until(start, layout_.dialect.separator);
    fail<Kind>("{}: row {} ('{}') {}; {}", source_->name(), row + 1,
               excerpt(row < listed_.size() ? listed_.word(static_cast<uint32_t>(row)) : take_field(start)), problem,
               kRemedy);
  }

  size_t row_bytes() const { return Matrix::stride_for(layout_.dim) * sizeof(float); }
  std::span<float> row(size_t index) const {
    return {reinterpret_cast<float*>(rows_.data() + index * row_bytes()), layout_.dim};
  }

  void reserve(size_t rows) {
    const uint64_t needed = rows * row_bytes();
    if (needed <= rows_.size()) return;
    if (needed > settings_.memory_bytes) {
      fail<OutOfMemory>(
          "{}: {} rows of {} dimensions need {}, but this job may use {}; if the file is sound, give the job more "
          "memory, or keep the first rows with `shardvec convert --limit`",
          source_->name(), format_count(rows), layout_.dim, format_bytes(needed), format_bytes(settings_.memory_bytes));
    }
    // Only pages that are written cost memory, and the old ones go back as they are copied.
    PageBuffer larger(std::clamp<uint64_t>(2 * rows_.size(), needed, settings_.memory_bytes));
    const size_t used = words_.size() * row_bytes();
    for (size_t done = 0; done < used; done += kLargestRead) {
      std::memcpy(larger.data() + done, rows_.data() + done, std::min(kLargestRead, used - done));
      rows_.discard_front(done);
    }
    rows_ = std::move(larger);
  }

  // The values are the `bytes` from `start` on, and end the row.
  void add_raw_row(std::string_view word, size_t start, size_t bytes) {
    const std::span<float> values = row(words_.size());
    copy_raw_values(unread_.substr(start, bytes), values);
    if (std::ranges::all_of(values, [](float value) { return std::isnan(value); })) std::ranges::fill(values, 0);
    if (!std::isfinite(dot(values, values))) fail_row(words_.size(), word, "holds NaN or infinity");
    words_.add(word);
    unread_.remove_prefix(start + bytes);
  }

  void read_array_row() {
    const size_t bytes = layout_.dim * layout_.value_bytes;
    while (unread_.size() < bytes) {
      if (!refill()) fail_row<Truncated>(words_.size(), "", "is cut short: the file is truncated");
    }
    add_raw_row(listed_.word(words_.size()), 0, bytes);
  }

  void read_binary_row() {
    const size_t value_bytes = layout_.dim * sizeof(float);
    size_t space = 0;
    while ((space = unread_.find(' ')) == kNowhere || unread_.size() - space <= value_bytes + kLongestPhrase + 1) {
      if (!refill()) break;
    }
    if (space == kNowhere || unread_.size() - space <= value_bytes) {
      fail_row<Truncated>(words_.size(), unread_, "is cut short: the file is truncated, or its header is wrong");
    }
    const RowEnd end{.newline = has_newlines_, .end_of_file = words_.size() + 1 == layout_.rows};
    const std::string_view word = unread_.substr(0, binary_word_size(unread_, space, layout_.dim, end));
    if (word.find('\n') != kNowhere) {
      fail_row(words_.size(), word, "does not begin with a word: the file is damaged, or its header is wrong");
    }
    add_raw_row(word, word.size() + 1, value_bytes);
    has_newlines_ = unread_.starts_with('\n');
  }

  // All the whole lines in the buffer, in parallel.
  void read_text_rows() {
    while (unread_.find('\n') == std::string_view::npos && refill()) continue;
    std::vector<std::string_view> lines;
    const size_t first = words_.size();
    while (!unread_.empty() && first + lines.size() < wanted_) {
      if (!ended_ && unread_.find('\n') == std::string_view::npos) break;
      const std::string_view line = take_until(unread_, '\n');
      if (line.find_first_not_of(kEmptyRow) != kNowhere) lines.push_back(line);
    }
    reserve(first + lines.size());

    // Reported in order, so that the same row is named on any number of threads.
    std::vector<std::string> words(lines.size());
    std::vector<std::string> problems(lines.size());
    parallel_ranges(lines.size(), 64, settings_.threads, [&](size_t line, size_t end) {
      try {
        for (; line < end; ++line)
          words[line] = parse_text_row(lines[line], layout_, first + line == 0, row(first + line));
      } catch (const Error& error) {
        problems[line] = error.what();
      }
    });
    for (size_t line = 0; line < lines.size(); ++line) {
      if (!problems[line].empty()) fail_row(first + line, lines[line], problems[line]);
      words_.add(listed_.empty() ? words[line] : listed_.word(words_.size()));
    }
  }

  void check_row_count() {
    if (!layout_.rows) return;
    if (words_.size() < wanted_) {
      fail<Truncated>("{}: ends after row {}, but {} promises {} rows; {}", source_->name(), words_.size(), promise_,
                      *layout_.rows, kRemedy);
    }
    if (wanted_ == *layout_.rows && skip(" \t\r\n")) {
      fail("{}: goes on after row {}, which {} says is the last; {}", source_->name(), wanted_, promise_, kRemedy);
    }
  }

  StreamPointer source_;
  VectorReadSettings settings_;
  std::string buffer_;
  std::string_view unread_;  // the end of buffer_
  size_t read_size_ = 16384;
  bool ended_ = false;

  VectorLayout layout_;
  bool has_newlines_ = true;  // after binary rows, as far as is known
  Vocabulary listed_;         // for a format that keeps its words apart
  std::string_view promise_ = "its header";
  uint32_t wanted_ = 0;
  Vocabulary words_;
  PageBuffer rows_;
};

}  // namespace

Vectors read_vectors(StreamPointer source, const VectorReadSettings& settings, ReadNotes* notes) {
  if (settings.limit == 0) fail<UsageError>("{}: the limit on rows must be 1 or more", source->name());
  ReadNotes unwanted;
  return VectorReader(std::move(source), settings).read(notes != nullptr ? *notes : unwanted);
}

}  // namespace shardvec
