#include <mutex>

#include "core/error.hpp"
#include "corpus_tools/pack_text.hpp"
#include "job/load_vectors.hpp"
#include "job/output_guards.hpp"
#include "job/training_run.hpp"
#include "machine/limits.hpp"
#include "shardvec/shardvec.hpp"
#include "vectors/search.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec::api {
namespace {

unsigned threads_or_default(unsigned threads) { return threads > 0 ? threads : job_limits().cpus; }

}  // namespace

PackSummary pack(const std::vector<std::string>& inputs, const std::filesystem::path& output,
                 const PackOptions& options) {
  PackSettings settings;
  settings.tokenizer.kind = options.whitespace_tokenizer ? TokenizerKind::whitespace : TokenizerKind::words;
  settings.tokenizer.keep_case = options.keep_case && !options.whitespace_tokenizer;
  if (options.text_field != PackOptions().text_field) settings.read.text_fields = {options.text_field};
  settings.min_count = options.min_count;
  settings.memory_bytes = options.memory_bytes > 0 ? options.memory_bytes : job_limits().memory_bytes / 2;
  settings.threads = threads_or_default(options.threads);
  settings.temp_dir = std::filesystem::absolute(output).parent_path();
  refuse_overwriting_text(output, inputs, settings);
  refuse_pack_over_corpus(output);
  AtomicFile file(output);
  const PackAccount account = pack_text(inputs, file.file(), settings, {});
  file.commit();
  PackSummary summary{account.documents, account.sentences, account.tokens, account.words, {}};
  for (const PackNote& note : account.notes)
    summary.notes.push_back(fmt::format("{}: {}", note.description, note.count));
  return summary;
}

struct WordVectors::State {
  explicit State(Vectors given) : vectors(std::move(given)), index(vectors.words) {}

  uint32_t row_of(std::string_view word) const {
    const std::optional<uint32_t> row = index.find(word);
    if (!row) fail("'{}' has no vector; ask contains() first", word);
    return *row;
  }

  // Made on the first search, since it doubles the memory.
  const Matrix& unit_rows() const {
    std::call_once(normalized, [&] {
      unit = Matrix(vectors.matrix.rows(), vectors.matrix.dim());
      std::copy_n(vectors.matrix.data(), unit.rows() * unit.stride(), unit.data());
      normalize_rows(unit, job_limits().cpus);
    });
    return unit;
  }

  std::vector<Neighbour> named(const std::vector<Neighbours>& results) const {
    std::vector<Neighbour> neighbours;
    for (const auto [row, score] : results.front()) neighbours.push_back({std::string(vectors.words.word(row)), score});
    return neighbours;
  }

  Vectors vectors;
  WordIndex index;
  mutable std::once_flag normalized;
  mutable Matrix unit;
};

WordVectors::WordVectors(std::shared_ptr<const State> state) : state_(std::move(state)) {}

WordVectors WordVectors::load(const std::filesystem::path& path) {
  return WordVectors(std::make_shared<State>(load_vectors(path, {.threads = job_limits().cpus})));
}

void WordVectors::save(const std::filesystem::path& path) const {
  refuse_as_output(path, {});
  VectorWriter(path, vector_format_for(path)).write(state_->vectors.words, state_->vectors.matrix, job_limits().cpus);
}

size_t WordVectors::size() const { return state_->vectors.words.size(); }
size_t WordVectors::dim() const { return state_->vectors.matrix.dim(); }
bool WordVectors::contains(std::string_view word) const { return state_->index.find(word).has_value(); }

std::string_view WordVectors::word(size_t row) const {
  if (row >= size()) fail("there is no row {}, as there are {} words", row, size());
  return state_->vectors.words.word(static_cast<uint32_t>(row));
}

std::span<const float> WordVectors::vector(std::string_view word) const {
  return state_->vectors.matrix.row(state_->row_of(word));
}

double WordVectors::cosine(std::string_view left, std::string_view right) const {
  return shardvec::cosine(vector(left), vector(right));
}

std::vector<Neighbour> WordVectors::similar(std::string_view word, size_t count) const {
  const uint32_t row = state_->row_of(word);
  if (count == 0) return {};
  return state_->named(
      neighbours_of(state_->unit_rows(), size(), {&row, 1}, std::min(count, size()), job_limits().cpus));
}

std::vector<Neighbour> WordVectors::analogy(std::string_view a, std::string_view b, std::string_view c,
                                            size_t count) const {
  const Analogy question{state_->row_of(a), state_->row_of(b), state_->row_of(c)};
  if (count == 0) return {};
  return state_->named(
      solve_analogies(state_->unit_rows(), size(), {&question, 1}, std::min(count, size()), job_limits().cpus));
}

WordVectors train(const std::filesystem::path& corpus, const TrainOptions& options) {
  TrainRequest request;
  ModelSettings& model = request.model;
  model.architecture = options.cbow ? Architecture::cbow : Architecture::skipgram;
  model.dim = options.dim;
  model.window = options.window;
  model.negative = options.negative;
  model.hierarchical_softmax = options.hierarchical_softmax;
  model.sample = options.sample;
  model.min_count = options.min_count;
  model.epochs = options.epochs;
  if (options.alpha != 0) model.alpha = options.alpha;
  model.seed = options.seed;
  model.deterministic = options.deterministic;
  request.model.ensemble = options.ensemble;
  request.run.threads = threads_or_default(options.threads);
  JobHooks hooks;
  if (options.progress) {
    hooks.progress = [&](const Progress& progress) {
      options.progress(static_cast<double>(progress.done) / static_cast<double>(progress.total));
    };
  }
  const Pack packed(corpus);
  TrainingJob job(packed, request, hooks);
  Matrix matrix = run_training(job).vectors;
  return WordVectors(std::make_shared<WordVectors::State>(Vectors{job.lexicon().words, std::move(matrix)}));
}

}  // namespace shardvec::api
