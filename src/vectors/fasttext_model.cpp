// fastText's .bin files. See docs/formats.md.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "vectors/vector_layout.hpp"
#include "vectors/vector_reader.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {
namespace {

constexpr int32_t kFastTextVersion = 12;
constexpr size_t kModelChunk = size_t{1} << 20;

enum FastTextModel : int32_t { kCbowModel = 1, kSkipgramModel, kSupervisedModel };
enum FastTextLoss : int32_t { kTreeLoss = 1, kNegativesLoss };

struct FastTextArguments {
  int32_t dim;
  int32_t window;
  int32_t epochs;
  int32_t min_count;
  int32_t negative;
  int32_t word_ngrams = 1;
  int32_t loss;
  int32_t model;
  int32_t buckets;
  int32_t shortest;
  int32_t longest;
  int32_t rate_interval = 100;
  double sample;
};
static_assert(sizeof(FastTextArguments) == 56);

bool is_possible(const FastTextArguments& given) {
  constexpr int32_t kLongestNgram = 1000;
  return given.model >= kCbowModel && given.model <= kSupervisedModel && given.dim > 0 &&
         static_cast<size_t>(given.dim) <= kMaxVectorDim && given.buckets >= 0 && given.shortest >= 0 &&
         given.longest >= 0 && given.longest <= kLongestNgram;
}

class FastTextReader {
 public:
  FastTextReader(Stream& source, const VectorReadSettings& settings) : source_(source), settings_(settings) {}

  Vectors read() {
    read_arguments();
    Vectors vectors{read_dictionary(), {}};
    if (has_magic_ && get<uint8_t>() != 0) refuse_quantised();
    require_shape(uint64_t{all_words_} + arguments_.buckets);
    require_room(vectors.words.size());
    vectors.matrix = Matrix(vectors.words.size(), dim());
    for (uint32_t row = 0; row < vectors.words.size(); ++row) read_row(vectors.matrix.row(row));
    skip_rows(all_words_ - vectors.words.size());
    if (arguments_.buckets > 0) read_buckets(vectors);
    if (vectors.words.size() == all_words_) {
      if (has_magic_) get<uint8_t>();
      require_shape(all_words_);
      wants_context() ? read_context(vectors) : skip_rows(all_words_);
    }
    return vectors;
  }

 private:
  size_t dim() const { return arguments_.dim; }
  bool wants_context() const { return settings_.wants_outputs && arguments_.loss == kNegativesLoss; }

  void require(bool holds, std::string_view problem) const {
    if (!holds) fail("{}: is a damaged fastText model: {}; copy or download it again", source_.name(), problem);
  }

  [[noreturn]] void refuse_quantised() const {
    fail("{}: is a quantised fastText model (.ftz); give the .bin or .vec that it was made from", source_.name());
  }

  std::string_view take(size_t bytes) {
    if (source_.peek(0).size() < bytes) {
      require(source_.peek(bytes + kModelChunk).size() >= bytes, "it is cut short");
      if (settings_.progress) settings_.progress({"reading", "rows", rows_read_, all_rows_});
    }
    const std::string_view taken = source_.peek(0).substr(0, bytes);
    source_.skip(bytes);
    return taken;
  }

  template <class T>
  T get() {
    T value{};
    std::memcpy(static_cast<void*>(&value), take(sizeof(T)).data(), sizeof(T));
    return value;
  }

  void read_arguments() {
    if (has_magic_) take(kFastTextMagic.size());
    // Version 11 differs only for classifiers.
    if (const auto version = has_magic_ ? get<int32_t>() : kFastTextVersion;
        version != kFastTextVersion && version != kFastTextVersion - 1) {
      fail("{}: is a fastText model of version {}, and only 11 and 12 are known; give its .vec file", source_.name(),
           version);
    }
    arguments_ = get<FastTextArguments>();
    if (arguments_.model == kSupervisedModel) {
      fail("{}: is a supervised fastText model, a classifier; give a skipgram or cbow model, or its .vec file",
           source_.name());
    }
    require(is_possible(arguments_), "its settings are impossible");
  }

  Vocabulary read_dictionary() {
    constexpr size_t kLongestWord = 1 << 16;
    const auto entries = get<int32_t>();
    const auto words = get<int32_t>();
    const auto labels = get<int32_t>();
    get<int64_t>();
    if (has_magic_ && get<int64_t>() >= 0) refuse_quantised();
    require(words > 0 && labels >= 0 && int64_t{words} + labels == entries, "its counts of words disagree");
    all_words_ = words;
    Vocabulary kept;
    for (int32_t entry = 0; entry < entries; ++entry) {
      std::string word;
      for (char letter = get<char>(); letter != '\0'; letter = get<char>()) {
        word += letter;
        require(word.size() <= kLongestWord, "a word never ends");
      }
      const auto count = get<int64_t>();
      require(count >= 0 && get<uint8_t>() == (entry < words ? 0 : 1), "its dictionary is garbled");
      if (entry < words && kept.size() < settings_.limit) kept.add(word, count);
    }
    // The format has no way to say that the counts are unknown, and a writer that has none gives ones.
    if (std::ranges::count(kept.counts(), 1) == kept.size()) kept.set_counts(std::vector<uint64_t>(kept.size()));
    return kept;
  }

  void require_shape(uint64_t rows) {
    require(get<uint64_t>() == rows && get<uint64_t>() == dim(), "a matrix does not fit its dictionary");
    rows_read_ = 0;
    all_rows_ = rows;
  }

  void require_room(uint64_t words) const {
    const uint64_t needed =
        ((wants_context() ? 2 : 1) * words + arguments_.buckets) * Matrix::stride_for(dim()) * sizeof(float);
    if (needed <= settings_.memory_bytes) return;
    fail<OutOfMemory>("{}: its words and n-grams need {}, but this job may use {}; give it more, or use the .vec file",
                      source_.name(), format_bytes(needed), format_bytes(settings_.memory_bytes));
  }

  void skip_rows(uint64_t rows) {
    for (; rows > 0; --rows, ++rows_read_) take(dim() * sizeof(float));
  }

  // Returns whether it is not all zero.
  bool read_row(std::span<float> values) {
    std::memcpy(values.data(), take(values.size_bytes()).data(), values.size_bytes());
    ++rows_read_;
    const double squares = dot(values, values);
    require(squares < kLargestSquares, "a row holds NaN or values that would overflow");
    return squares > 0;
  }

  // A writer that has none gives zeros.
  void read_context(Vectors& vectors) {
    Matrix context(all_words_, dim());
    bool has_any = false;
    for (uint32_t row = 0; row < all_words_; ++row) has_any |= read_row(context.row(row));
    if (has_any) vectors.context = std::move(context);
  }

  // Pages of the matrix cost memory only once they are written, so empty buckets cost none.
  void read_buckets(Vectors& vectors) {
    const NgramRule rule = {static_cast<uint32_t>(arguments_.shortest), static_cast<uint32_t>(arguments_.longest),
                            static_cast<uint32_t>(arguments_.buckets)};
    Subwords subwords{rule, {}, Matrix(rule.buckets, dim())};
    for (uint32_t bucket = 0, filled = 0; bucket < rule.buckets; ++bucket)
      subwords.row_of_bucket.push_back(read_row(subwords.rows.row(filled)) ? filled++ : Subwords::kNoRow);
    subwords.rows.keep_first(
        std::ranges::count_if(subwords.row_of_bucket, [](uint32_t row) { return row != Subwords::kNoRow; }));
    if (rule.longest == 0) return;
    parallel_ranges(vectors.words.size(), 1024, settings_.threads, [&](size_t begin, size_t end) {
      for (auto row = static_cast<uint32_t>(begin); row < end; ++row) {
        const std::span<float> values = vectors.matrix.row(row);
        const auto rows = static_cast<float>(subwords.add_ngrams(vectors.words.word(row), 1, values).all + 1);
        for (float& value : values) value /= rows;
      }
    });
    vectors.subwords = std::make_shared<Subwords>(std::move(subwords));
  }

  // Low enough that no word's sum of rows is infinite.
  static constexpr double kLargestSquares = 1e50;

  Stream& source_;
  const VectorReadSettings& settings_;
  // The oldest files begin with their settings, and know nothing of quantising.
  bool has_magic_ = source_.peek(4).starts_with(kFastTextMagic);
  FastTextArguments arguments_{};
  uint32_t all_words_ = 0;
  uint64_t rows_read_ = 0;
  uint64_t all_rows_ = 0;
};

int32_t as_int32(uint64_t value) { return static_cast<int32_t>(std::min<uint64_t>(value, INT32_MAX)); }

void put_dictionary(std::string& out, const Vocabulary& words) {
  for (const uint32_t count : {words.size(), words.size(), 0U}) put(out, count);
  put(out, std::max<uint64_t>(std::reduce(words.counts().begin(), words.counts().end()), words.size()));
  put(out, int64_t{-1});  // not pruned
  for (uint32_t row = 0; row < words.size(); ++row) {
    out.append(words.word(row)).push_back('\0');
    put(out, std::max<uint64_t>(words.count(row), 1));
    out.push_back('\0');
  }
}

}  // namespace

bool is_fasttext(Stream& source) {
  FastTextArguments oldest{};
  const std::string_view head = source.peek(sizeof oldest);
  if (head.size() >= sizeof oldest) std::memcpy(static_cast<void*>(&oldest), head.data(), sizeof oldest);
  return head.starts_with(kFastTextMagic) || is_possible(oldest);
}

Vectors read_fasttext(Stream& source, const VectorReadSettings& settings) {
  return FastTextReader(source, settings).read();
}

void write_fasttext(const AtomicFile& file, const Vocabulary& words, const Vectors& vectors, const Hooks& hooks) {
  const Matrix& matrix = vectors.matrix;
  const Subwords* subwords = vectors.subwords.get();
  // Only training on from the file needs these.
  const Json settings = learning_settings(vectors.provenance.run());
  const auto number = [&](const char* key) { return settings[key].is_number() ? settings[key].get<double>() : 0; };
  const auto whole = [&](const char* key) {
    return static_cast<int32_t>(std::clamp<double>(number(key), 0, INT32_MAX));
  };
  const NgramRule rule = subwords != nullptr ? subwords->rule : NgramRule();
  std::string out(kFastTextMagic);
  put(out, kFastTextVersion);
  put(out, FastTextArguments{.dim = as_int32(matrix.dim()),
                             .window = whole("window"),
                             .epochs = whole("epochs"),
                             .min_count = whole("min_count"),
                             .negative = whole("negative"),
                             .loss = whole("negative") > 0 ? kNegativesLoss : kTreeLoss,
                             .model = settings["model"] == "cbow" ? kCbowModel : kSkipgramModel,
                             .buckets = as_int32(rule.buckets),
                             .shortest = as_int32(rule.shortest),
                             .longest = as_int32(rule.longest),
                             .sample = number("sample")});
  put_dictionary(out, words);

  std::vector<float> values(matrix.dim());
  const auto put_matrix = [&](uint64_t rows, const auto& fill) {
    out.push_back('\0');  // not quantised
    put(out, rows);
    put(out, uint64_t{values.size()});
    for (uint32_t row = 0; row < rows; ++row) {
      std::ranges::fill(values, 0.0F);
      fill(row);
      out.append(as_bytes(std::span(values)));
      if (out.size() < kModelChunk) continue;
      if (hooks.progress) hooks.progress({"writing", "rows", row, rows});
      file.write(out);
      out.clear();
    }
  };
  put_matrix(uint64_t{words.size()} + rule.buckets, [&](uint32_t row) {
    if (row < words.size()) {
      const uint32_t ngrams = subwords != nullptr ? subwords->add_ngrams(words.word(row), -1, values).all : 0;
      add_scaled(values, matrix.row(row).data(), static_cast<float>(ngrams + 1));
    } else if (const uint32_t filled = subwords->row_of_bucket[row - words.size()]; filled != Subwords::kNoRow) {
      std::ranges::copy(subwords->rows.row(filled), values.begin());
    }
  });
  put_matrix(words.size(), [&](uint32_t row) {
    if (row < vectors.context.rows()) std::ranges::copy(vectors.context.row(row), values.begin());
  });
  file.write(out);
}

}  // namespace shardvec
