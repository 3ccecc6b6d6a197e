#include <algorithm>
#include <cmath>
#include <mutex>

#include "api/boundary.hpp"
#include "core/json.hpp"
#include "job/load_vectors.hpp"
#include "job/records.hpp"
#include "job/vector_output.hpp"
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

TrainingFacts facts_in(const std::string& report, const Matrix& context) {
  const Json record = parse_record(report);
  const Json settings = learning_settings(is_training_report(record) ? record : Json());
  return {settings["window"],
          settings["epochs"],
          settings["min_count"],
          settings["negative"],
          settings["model"] == "cbow",
          settings["sample"],
          &context};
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
  State(Vectors given, Matrix given_context, std::string given_report)
      : vectors(std::move(given)), context(std::move(given_context)), report(std::move(given_report)) {}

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

  // For one word, or the three of an analogy, of which some may be composed.
  std::vector<Neighbour> answer_composed(std::span<const std::string> query, size_t count) const {
    Matrix target(1, vectors.matrix.dim());
    for (size_t at = 0; at < query.size(); ++at)
      add_scaled(target.row(0), direction_of(query[at]).data(), query.size() > 1 && at == 0 ? -1.0F : 1.0F);
    normalize(target.row(0));
    std::vector<Neighbour> found = answer([](auto&&... all) { return nearest_rows(all...); }, target, 1,
                                          std::min<size_t>(count, vectors.words.size()) + query.size())
                                       .front();
    std::erase_if(found, [&](const Neighbour& near) { return std::ranges::count(query, near.word) > 0; });
    found.resize(std::min(found.size(), count));
    return found;
  }

  // Made on the first search, since it doubles the memory.
  const Matrix& unit_rows() const {
    std::call_once(normalized, [&] {
      unit = copy_of(view_of(vectors.matrix));
      normalize_rows(unit, job_limits().cpus);
    });
    return unit;
  }

  // `search` is one of those in vectors/search.hpp.
  template <class Search, class Queries>
  std::vector<std::vector<Neighbour>> answer(Search search, const Queries& queries, size_t asked, size_t count) const {
    std::vector<std::vector<Neighbour>> answers(asked);
    if (count == 0 || asked == 0) return answers;
    const size_t words = vectors.words.size();
    const std::vector<Neighbours> found =
        search(unit_rows(), words, queries, std::min(count, words), job_limits().cpus);
    for (size_t query = 0; query < asked; ++query) {
      for (const auto [row, score] : found[query])
        answers[query].push_back({std::string(vectors.words.word(row)), score});
    }
    return answers;
  }

  Vectors vectors;
  Matrix context;
  std::string report;
  WordIndex index{vectors.words};
  mutable std::once_flag normalized;
  mutable Matrix unit;
};

WordVectors Internals::wrap(Vectors vectors, Matrix context, std::string report) {
  return WordVectors(std::make_shared<WordVectors::State>(std::move(vectors), std::move(context), std::move(report)));
}

WordSpace Internals::space(const WordVectors& vectors, std::string name) {
  return {vectors.state_->vectors.words, vectors.state_->vectors.matrix, std::move(name),
          vectors.state_->vectors.subwords};
}

WordSpace Internals::unit_space(const WordVectors& vectors, std::string name) {
  return {vectors.state_->vectors.words, vectors.state_->unit_rows(), std::move(name),
          vectors.state_->vectors.subwords};
}

EarlierVectors Internals::earlier(const WordVectors& vectors) {
  return {{vectors.state_, &vectors.state_->vectors}, {vectors.state_, &vectors.state_->context}};
}

WordVectors::WordVectors(std::shared_ptr<const State> state) : state_(std::move(state)) {}

WordVectors WordVectors::load(const Path& path) { return read(path, {}); }

WordVectors WordVectors::read(const Path& path, const Monitor& monitor, uint32_t most_words) {
  return for_caller([&] {
    WordSpace space = load_space(path, {.limit = most_words, .threads = job_limits().cpus}, hooks_for(monitor));
    const std::shared_ptr<Subwords> subwords = space.subwords();
    Vectors vectors = std::move(space).release();
    vectors.subwords = subwords;
    return Internals::wrap(std::move(vectors));
  });
}

WordVectors WordVectors::from_rows(std::span<const std::string> words, MatrixView rows, const ModelExtras& extras) {
  if (words.size() != rows.rows || rows.rows == 0 || rows.dim == 0)
    fail<UsageError>("there are {} words and {} rows of {} values; give a row for each", words.size(), rows.rows,
                     rows.dim);
  const MatrixView& context = extras.context;
  if ((!extras.counts.empty() && extras.counts.size() != rows.rows) ||
      (context.rows > 0 && (context.rows != rows.rows || context.dim != rows.dim)) ||
      (extras.ngrams && extras.ngrams->parts().rows.dim != rows.dim))
    fail<UsageError>("the counts, context vectors or n-grams do not fit the rows; give those of one model");
  Vectors vectors{{}, copy_of(rows), extras.ngrams ? extras.ngrams->subwords_ : nullptr};
  for (size_t row = 0; row < words.size(); ++row)
    vectors.words.add(words[row], extras.counts.empty() ? 0 : extras.counts[row]);
  WordVectors made = Internals::wrap(std::move(vectors), copy_of(context), extras.report);
  for (size_t row = 0; row < words.size(); ++row) {
    if (words[row].empty() || made.row(words[row]) != row)
      fail<UsageError>("word {}, '{}', is empty or comes twice; remove it", row, words[row]);
  }
  return made;
}

void WordVectors::save(const Path& path) const {
  for_caller([&] { VectorOutput({.path = path}, {}, {}).write(state_->vectors, job_limits().cpus); });
}

void WordVectors::save_as(const Path& path, std::string_view format) const {
  for_caller([&] {
    const auto target = with_settings<VectorTarget>({{"format", std::string(format)}}, {.path = path});
    VectorOutput(target, {}, {}).write(state_->vectors, job_limits().cpus, facts_in(state_->report, state_->context));
  });
}

std::optional<Ngrams> WordVectors::ngrams() const {
  return state_->vectors.subwords ? std::optional(Ngrams(state_->vectors.subwords)) : std::nullopt;
}
std::vector<float> WordVectors::vector_or_composed(std::string_view word) const {
  return state_->vector_or_composed(word);
}
size_t WordVectors::size() const { return state_->vectors.words.size(); }
size_t WordVectors::dim() const { return state_->vectors.matrix.dim(); }
bool WordVectors::contains(std::string_view word) const { return state_->index.find(word).has_value(); }
std::span<const uint64_t> WordVectors::counts() const { return state_->vectors.words.counts(); }
MatrixView WordVectors::matrix() const { return view_of(state_->vectors.matrix); }
MatrixView WordVectors::context() const { return view_of(state_->context); }
const std::string& WordVectors::report() const { return state_->report; }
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
  std::vector<uint32_t> rows;
  for (const std::string& word : words) rows.push_back(state_->index.find(word).value_or(0));
  auto answers = state_->answer([](auto&&... all) { return neighbours_of(all...); }, rows, rows.size(), count);
  for (size_t query = 0; query < words.size(); ++query) {
    if (!contains(words[query])) answers[query] = state_->answer_composed(words.subspan(query, 1), count);
  }
  return answers;
}

std::vector<std::vector<Neighbour>> WordVectors::analogies(std::span<const std::array<std::string, 3>> questions,
                                                           size_t count) const {
  std::vector<Analogy> rows;
  const auto row_or_any = [&](const std::string& word) { return state_->index.find(word).value_or(0); };
  for (const auto& [a, b, c] : questions) rows.push_back({row_or_any(a), row_or_any(b), row_or_any(c)});
  auto answers = state_->answer([](auto&&... all) { return solve_analogies(all...); }, rows, rows.size(), count);
  for (size_t query = 0; query < questions.size(); ++query) {
    if (!std::ranges::all_of(questions[query], [&](const std::string& word) { return contains(word); }))
      answers[query] = state_->answer_composed(questions[query], count);
  }
  return answers;
}

std::vector<std::vector<Neighbour>> WordVectors::nearest(MatrixView queries, size_t count) const {
  if (queries.dim != dim()) fail<UsageError>("the queries have {} dimensions, and the vectors {}", queries.dim, dim());
  Matrix directions = copy_of(queries);
  normalize_rows(directions, job_limits().cpus);
  return state_->answer([](auto&&... all) { return nearest_rows(all...); }, directions, queries.rows, count);
}

}  // namespace shardvec::api
