#include <algorithm>
#include <cmath>
#include <mutex>

#include "analysis/queries.hpp"
#include "api/boundary.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"
#include "job/vectors/load_vectors.hpp"
#include "job/vectors/vector_output.hpp"
#include "text/spelling/normalize.hpp"
#include "vectors/search.hpp"

namespace shardvec::api {
namespace {

MatrixView view_of(const Matrix& matrix) { return {matrix.data(), matrix.rows(), matrix.dim(), matrix.stride()}; }

Matrix copy_of(MatrixView view) {
  if (view.rows > 0 && view.stride < view.dim) fail<UsageError>("the rows' stride is less than their dim; set both");
  Matrix matrix(view.rows, view.dim);
  for (size_t row = 0; row < view.rows; ++row) {
    if (!std::ranges::all_of(view.row(row), [](float value) { return std::isfinite(value); }))
      fail<UsageError>("row {} holds a value that is not finite", row);
    std::ranges::copy(view.row(row), matrix.row(row).begin());
  }
  return matrix;
}

// Scaled by its own, a row of zeros becomes NaN, which no search finds.
std::vector<float> inverse_lengths(MatrixView view, unsigned threads) {
  std::vector<float> scales(view.rows);
  parallel_ranges(view.rows, 2048, threads, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
      scales[row] = static_cast<float>(1 / std::sqrt(dot(view.row(row), view.row(row))));
  });
  return scales;
}

Matrix directions_of(MatrixView view) {
  Matrix matrix(view.rows, view.dim);
  const std::vector<float> scales = inverse_lengths(view, 1);
  for (size_t row = 0; row < view.rows; ++row)
    std::ranges::transform(view.row(row), matrix.row(row).begin(), [&](float value) { return value * scales[row]; });
  return matrix;
}

}  // namespace

Ngrams::Ngrams(const Parts& parts) {
  const auto is_stray = [&](uint32_t row) { return row != Subwords::kNoRow && row >= parts.rows.rows; };
  if (parts.row_of_bucket.size() > INT32_MAX || std::ranges::any_of(parts.row_of_bucket, is_stray))
    fail<UsageError>("a bucket names a row that is not there; give the parts of one model");
  subwords_ =
      std::make_shared<Subwords>(Subwords{{parts.minn, parts.maxn, static_cast<uint32_t>(parts.row_of_bucket.size())},
                                          {parts.row_of_bucket.begin(), parts.row_of_bucket.end()},
                                          copy_of(parts.rows)});
}

Ngrams::Parts Ngrams::parts() const {
  return {subwords_->rule.shortest, subwords_->rule.longest, subwords_->row_of_bucket, view_of(subwords_->rows)};
}

std::vector<float> Ngrams::compose(std::string_view word) const {
  const auto composed = subwords_->compose(std::array{std::string(word)});
  return composed ? composed->values : std::vector<float>();
}

struct WordVectors::State {
  explicit State(Vectors given) : vectors(std::move(given)) {}

  uint32_t row_of(std::string_view word) const {
    const std::optional<uint32_t> row = index.find(word);
    if (!row) fail<UnknownWord>("'{}' has no vector; ask contains() first", word);
    return *row;
  }

  std::vector<float> vector_or_composed(std::string_view word) const {
    if (const std::optional<uint32_t> row = index.find(word))
      return {vectors.matrix.row(*row).begin(), vectors.matrix.row(*row).end()};
    const auto composed = vectors.subwords ? vectors.subwords->compose(std::array{std::string(word)}) : std::nullopt;
    return composed ? composed->values : std::vector<float>();
  }

  std::vector<float> direction_of(std::string_view word) const {
    std::vector<float> values = vector_or_composed(word);
    if (values.empty()) row_of(word);
    normalize(values);
    return values;
  }

  Query query_of(std::span<const std::string> words) const {
    Query query{{}, {words.begin(), words.end()}};
    for (const std::string& word : words) query.terms.push_back(direction_of(word));
    return query;
  }

  // Made on the first search, since it doubles the memory.
  const Matrix& unit_rows() const {
    std::call_once(normalized, [&] {
      unit = vectors.matrix.copy();
      normalize_rows(unit, job_limits().cpus);
    });
    return unit;
  }

  std::vector<std::vector<Neighbour>> answer(std::span<const Query> queries, size_t count) const {
    std::vector<std::vector<Neighbour>> answers(queries.size());
    if (count == 0 || queries.empty()) return answers;
    QuerySettings settings;
    settings.top = static_cast<uint32_t>(std::min<size_t>(count, vectors.words.size()));
    settings.threads = job_limits().cpus;
    const auto found = nearest_words(vectors.words, unit_rows(), queries, settings, {});
    for (size_t query = 0; query < queries.size(); ++query) {
      for (const NearWord& near : found[query]) answers[query].push_back({near.word, near.cosine});
    }
    return answers;
  }

  Vectors vectors;
  WordIndex index{vectors.words};
  mutable std::once_flag normalized;
  mutable Matrix unit;
};

WordVectors Internals::wrap(Vectors vectors) {
  return WordVectors(std::make_shared<WordVectors::State>(std::move(vectors)));
}
WordSpace Internals::space(const WordVectors& vectors, std::string name) {
  return {vectors.state_->vectors, std::move(name)};
}
WordSpace Internals::unit_space(const WordVectors& vectors, std::string name) {
  return {vectors.state_->vectors, std::move(name), &vectors.state_->unit_rows()};
}
std::shared_ptr<const Vectors> Internals::shared(const WordVectors& vectors) {
  return {vectors.state_, &vectors.state_->vectors};
}

WordVectors::WordVectors(std::shared_ptr<const State> state) : state_(std::move(state)) {}

WordVectors WordVectors::load(const Path& path) { return read(path, {}); }

WordVectors WordVectors::read(const Path& path, const Monitor& monitor, uint32_t most_words, bool keep_zeros) {
  return for_caller([&] {
    const VectorReadSettings settings = {.limit = most_words, .threads = job_limits().cpus, .wants_outputs = true};
    const Hooks hooks = hooks_for(monitor);
    return Internals::wrap(keep_zeros ? load_vectors(path, settings, hooks)
                                      : load_space(path, settings, hooks).release());
  });
}

WordVectors WordVectors::from_rows(std::span<const std::string> words, MatrixView rows, const ModelExtras& extras) {
  if (words.size() != rows.rows || rows.rows == 0 || rows.dim == 0)
    fail<UsageError>("there are {} words and {} rows of {} values; give a row for each", words.size(), rows.rows,
                     rows.dim);
  const auto is_unfit = [&](MatrixView more) {
    return more.rows > 0 && (more.rows != rows.rows || more.dim != rows.dim);
  };
  if ((!extras.counts.empty() && extras.counts.size() != rows.rows) || is_unfit(extras.context) ||
      is_unfit(extras.tree) || (extras.positions.rows > 0 && extras.positions.dim != rows.dim) ||
      (extras.ngrams && extras.ngrams->parts().rows.dim != rows.dim))
    fail<UsageError>("the counts, context vectors, tree or n-grams do not fit the rows; give those of one model");
  Vectors vectors{{},
                  copy_of(rows),
                  extras.ngrams ? extras.ngrams->subwords_ : nullptr,
                  {},
                  copy_of(extras.context),
                  copy_of(extras.tree),
                  copy_of(extras.positions),
                  extras.attachment};
  for (size_t row = 0; row < words.size(); ++row)
    vectors.words.add(words[row], extras.counts.empty() ? 0 : extras.counts[row]);
  vectors.provenance = {"", extras.report, vectors.checksum()};
  if (const uint64_t recorded = checksum_in(parse_record(extras.report));
      recorded != 0 && recorded != vectors.provenance.checksum)
    vectors.add_step({"edit", {"The vectors were then changed by other code."}, {{"", extras.report, recorded}}});
  if (const State* source = extras.resampled != nullptr ? extras.resampled->state_.get() : nullptr;
      source != nullptr && source->vectors.provenance.checksum == vectors.provenance.checksum) {
    std::vector<uint32_t> order;
    for (const std::string& word : words) order.push_back(source->index.find(word).value_or(UINT32_MAX));
    const bool is_same =
        order.size() == source->vectors.words.size() && std::ranges::is_sorted(order) && order.back() != UINT32_MAX;
    vectors.resamples = is_same ? source->vectors.resamples : take_rows(source->vectors.resamples, order);
  }
  WordVectors made = Internals::wrap(std::move(vectors));
  for (size_t row = 0; row < words.size(); ++row) {
    if (words[row].empty() || made.row(words[row]) != row)
      fail<UsageError>("word {}, '{}', is empty or comes twice; remove it", row, words[row]);
  }
  return made;
}

void WordVectors::save(const Path& path) const { save_as(path, ""); }

void WordVectors::save_as(const Path& path, std::string_view format, const Monitor& monitor) const {
  for_caller([&] {
    const Settings named = format.empty() ? Settings() : Settings{{"format", std::string(format)}};
    VectorOutput(with_settings<VectorTarget>(named, {.path = path}), hooks_for(monitor))
        .write(state_->vectors, job_limits().cpus);
  });
}

std::optional<Ngrams> WordVectors::ngrams() const {
  return state_->vectors.subwords ? std::optional(Ngrams(state_->vectors.subwords)) : std::nullopt;
}
std::vector<float> WordVectors::vector_or_composed(std::string_view word) const {
  return state_->vector_or_composed(word);
}
WordVectors WordVectors::resample(size_t index) const {
  if (index >= resamples()) fail<UsageError>("there is no resample {}, as there are {}", index, resamples());
  Vectors half{state_->vectors.words, Matrix(size(), dim())};
  widen_rows(*state_->vectors.resamples[index], half.matrix, job_limits().cpus);
  keep_rows(half, [&](uint32_t row) { return has_vector(half.matrix.row(row)); });
  half.add_step(
      {"resample", {fmt::format("Only resample {} was used.", index + 1)}, {state_->vectors.provenance}, false});
  return Internals::wrap(std::move(half));
}

size_t WordVectors::resamples() const { return state_->vectors.resamples.size(); }
size_t WordVectors::size() const { return state_->vectors.words.size(); }
size_t WordVectors::dim() const { return state_->vectors.matrix.dim(); }
bool WordVectors::contains(std::string_view word) const { return state_->index.find(word).has_value(); }
std::span<const uint64_t> WordVectors::counts() const { return state_->vectors.words.counts(); }
MatrixView WordVectors::matrix() const { return view_of(state_->vectors.matrix); }
MatrixView WordVectors::context() const { return view_of(state_->vectors.context); }
MatrixView WordVectors::tree() const { return view_of(state_->vectors.tree); }
const std::string& WordVectors::report() const { return state_->vectors.provenance.record; }
const std::string& WordVectors::attachment() const { return state_->vectors.attachment; }
MatrixView WordVectors::positions() const { return view_of(state_->vectors.positions); }
size_t WordVectors::row(std::string_view word) const { return state_->row_of(word); }
std::span<const float> WordVectors::vector(std::string_view word) const { return matrix().row(row(word)); }

std::string_view WordVectors::word(size_t row) const {
  if (row >= size()) fail<UsageError>("there is no row {}, as there are {} words", row, size());
  return state_->vectors.words.word(static_cast<uint32_t>(row));
}

double WordVectors::cosine(std::string_view left, std::string_view right) const {
  if (contains(left) && contains(right)) return shardvec::cosine(vector(left), vector(right));
  return dot(state_->direction_of(left), state_->direction_of(right));
}

std::vector<Neighbour> WordVectors::similar(std::string_view word, size_t count) const {
  return similar_to_each(std::array{std::string(word)}, count).front();
}

std::vector<Neighbour> WordVectors::analogy(std::string_view a, std::string_view b, std::string_view c,
                                            size_t count) const {
  const std::array question = {std::string(a), std::string(b), std::string(c)};
  return analogies({&question, 1}, count).front();
}

std::vector<std::vector<Neighbour>> WordVectors::similar_to_each(std::span<const std::string> words,
                                                                 size_t count) const {
  std::vector<Query> queries;
  for (const std::string& word : words) queries.push_back(state_->query_of({&word, 1}));
  return state_->answer(queries, count);
}

std::vector<std::vector<Neighbour>> WordVectors::analogies(std::span<const std::array<std::string, 3>> questions,
                                                           size_t count) const {
  std::vector<Query> queries;
  for (const auto& question : questions) queries.push_back(state_->query_of(question));
  return state_->answer(queries, count);
}

std::vector<std::vector<Neighbour>> WordVectors::nearest(MatrixView queries, size_t count) const {
  if (queries.dim != dim()) fail<UsageError>("the queries have {} dimensions, and the vectors {}", queries.dim, dim());
  const Matrix checked = copy_of(queries);
  std::vector<Query> asked;
  for (size_t row = 0; row < checked.rows(); ++row)
    asked.push_back({{{checked.row(row).begin(), checked.row(row).end()}}, {}});
  return state_->answer(asked, count);
}

std::vector<std::string> spellings_of(std::string_view word) { return spellings_to_try(word); }

std::vector<std::vector<std::pair<uint32_t, float>>> nearest_rows(MatrixView rows, MatrixView queries, size_t count,
                                                                  const Monitor& monitor) {
  if (queries.dim != rows.dim)
    fail<UsageError>("the queries have {} dimensions, and the vectors {}", queries.dim, rows.dim);
  const unsigned threads = job_limits().cpus;
  const std::vector<float> scales = inverse_lengths(rows, threads);
  std::vector<std::vector<std::pair<uint32_t, float>>> found;
  for (const Neighbours& near :
       shardvec::nearest_rows({rows.data, rows.rows, rows.stride, scales}, directions_of(queries), count, threads,
                              hooks_for(monitor).progress)) {
    found.emplace_back();
    for (const auto [row, score] : near) found.back().emplace_back(row, score);
  }
  return found;
}

}  // namespace shardvec::api
