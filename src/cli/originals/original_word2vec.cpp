#include "cli/originals/original_word2vec.hpp"

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "job/train_files.hpp"
#include "job/training_run.hpp"

namespace shardvec {
namespace {

constexpr std::string_view kEndOfLine = "</s>";

Vocabulary read_counts(const std::string& path, uint64_t min_count) {
  std::vector<std::pair<std::string, uint64_t>> entries;
  std::istringstream lines(read_whole_file(path));
  size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::istringstream fields(line);
    std::string word;
    std::string extra;
    int64_t count = 0;
    if (!(fields >> word)) continue;
    if (!(fields >> count) || count < 0 || fields >> extra) {
      fail("{}: line {} is not `word count`; give a file that -save-vocab wrote", path, number);
    }
    if (word != kEndOfLine && static_cast<uint64_t>(count) >= std::max<uint64_t>(min_count, 1))
      entries.emplace_back(word, count);
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& left, const auto& right) { return left.second > right.second; });
  Vocabulary words;
  for (const auto& [word, count] : entries) words.add(word, count);
  const WordIndex index(words);
  for (uint32_t row = 0; row < words.size(); ++row) {
    if (index.find(words.word(row)) != row) fail("{}: '{}' is listed twice; remove one", path, words.word(row));
  }
  return words;
}

// The original's files begin with an untrained row for the end of a line. It stands for that token too,
// should the text have it.
std::vector<uint32_t> other_rows(const Vocabulary& words) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < words.size(); ++row) {
    if (words.word(row) != kEndOfLine) rows.push_back(row);
  }
  return rows;
}

Vocabulary with_end_of_line(const Vocabulary& words, uint64_t lines) {
  Vocabulary all;
  all.add(kEndOfLine, lines);
  for (const uint32_t row : other_rows(words)) all.add(words.word(row), words.count(row));
  return all;
}

Matrix with_end_of_line(const Vocabulary& words, const Matrix& vectors) {
  const std::vector<uint32_t> rows = other_rows(words);
  Matrix all(rows.size() + 1, vectors.dim());
  // Not zero, which the original's readers would divide by.
  Random random(1);
  for (float& value : all.row(0)) value = static_cast<float>((random.uniform() - 0.5) / static_cast<double>(all.dim()));
  for (size_t index = 0; index < rows.size(); ++index)
    std::ranges::copy(vectors.row(rows[index]), all.row(index + 1).begin());
  return all;
}

}  // namespace

OriginalWord2vec::OriginalWord2vec() {
  request.model.dim = 100;
  request.model.sample = 1e-3;
  request.run.threads = std::min(12U, job_limits().cpus);
}

void OriginalWord2vec::declare_shared(Options& options) {
  options.bind(request, {"dim", "window", "sample", "negative", "threads", "epochs", "min-count", "alpha"});
  options.at("dim").named("size");
  options.at("epochs").named("iter");
  options.at("threads").default_is("12, cut to the CPUs the job may use");
  options.at("alpha").default_is("0.05; 0.025 for skip-gram");
}

void OriginalWord2vec::run(const JobHooks& hooks) {
  request.model.architecture = cbow != 0 ? Architecture::cbow : Architecture::skipgram;
  request.model.hierarchical_softmax = hs != 0;
  request.run.threads = std::min(request.run.threads, job_limits().most_cpus);
  request.validate(hooks.transport->ranks());
  if (!read_vocab.empty()) request.fixed_words = read_counts(read_vocab, request.model.min_count);

  std::optional<AtomicFile> counts;
  OutputNames names{.format = binary != 0 ? VectorFormat::binary : VectorFormat::text, .has_companions = false};
  if (hooks.transport->is_leader()) {
    if (!save_vocab.empty()) counts.emplace(save_vocab);
    (classes > 0 ? names.classes : names.vectors) = output;
  }
  TrainOutputs outputs(names);

  const Pack pack = training_pack({&train, 1}, whitespace_lines(request.run.threads), output, hooks);
  TrainingJob job(pack, request, hooks);
  Vocabulary words = with_end_of_line(job.lexicon().words, pack.totals().sentences);
  if (counts) write_counts(*counts, words);
  if (output.empty()) return;
  names.class_count = std::min(classes, words.size());
  outputs.require_room(words, request.model);
  Matrix vectors = with_end_of_line(job.lexicon().words, run_training(job, Json::object()).matrix);
  outputs.write({std::move(words), std::move(vectors)}, request.run.threads);
}

}  // namespace shardvec
