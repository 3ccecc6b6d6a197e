#include <algorithm>
#include <sstream>

#include "analysis/classes.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/original_flags.hpp"
#include "cli/train_options.hpp"
#include "core/error.hpp"
#include "corpus_tools/input.hpp"
#include "job/output_guards.hpp"
#include "machine/limits.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec::cli {
namespace {

constexpr std::string_view kEndOfLine = "</s>";

Vocabulary read_counts(const std::string& path, uint64_t min_count) {
  std::vector<std::pair<std::string, uint64_t>> entries;
  std::istringstream lines(read_text_file(path));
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

class Word2vecCommand : public Command {
 public:
  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return arguments.empty() ? std::vector<std::string>{"--help"} : translate_original_flags(std::move(arguments));
  }

  void declare(Options& options) override {
    ModelSettings& model = request_.model;
    model.dim = 100;
    model.sample = 1e-3;
    request_.run.threads = 12;
    options.setting("train", input_, "Text with white space between its tokens, or a pack").required();
    options.setting("output", output_, "Where the vectors or classes go; without it, stop after the vocabulary");
    options.setting("size", model.dim, "Dimensions of a vector").range(1, kMaxDim);
    options.setting("window", model.window, "The farthest a context word may be").range(1, 1000);
    options.setting("sample", model.sample, "Thin out words whose share of the text is above this").range(0, 1);
    options.setting("hs", hs_, "Hierarchical softmax").takes("0|1");
    options.setting("negative", model.negative, "Negative samples").range(0, 1000);
    options.setting("threads", request_.run.threads, "Threads, cut to the CPUs the job may use").range(1, 4096);
    options.setting("iter", model.epochs, "Passes over the corpus").range(1, kMaxEpochs);
    options.setting("min-count", model.min_count, "Leave out rarer words");
    options.setting("alpha", model.alpha, "The starting learning rate").default_is("0.05; 0.025 for skip-gram");
    options.setting("classes", classes_, "Write this many k-means classes instead of vectors").takes("K");
    options.setting("debug", debug_, "0 logs only warnings and errors");
    options.setting("binary", binary_, "Write binary vectors, not text").takes("0|1");
    options.setting("save-vocab", save_vocab_, "Write `word count` lines");
    options.setting("read-vocab", read_vocab_, "Take the words and their counts from such a file");
    options.setting("cbow", cbow_, "CBOW, or with 0 skip-gram").takes("0|1");
  }

  ExitStatus run(const Options& /*options*/) override {
    const JobHooks hooks = terminal_hooks();
    const bool leads = hooks.transport->is_leader();
    if (debug_ == 0 && leads) set_log_level(Level::warning);
    request_.model.architecture = cbow_ != 0 ? Architecture::cbow : Architecture::skipgram;
    request_.model.hierarchical_softmax = hs_ != 0;
    const unsigned threads = request_.run.threads = std::min(request_.run.threads, job_limits().cpus);
    request_.validate(hooks.transport->ranks());
    if (!read_vocab_.empty()) request_.fixed_words = read_counts(read_vocab_, request_.model.min_count);

    refuse_as_output(output_, std::vector{input_, read_vocab_});
    refuse_as_output(save_vocab_, std::vector{input_});
    std::optional<AtomicFile> counts;
    std::optional<AtomicFile> classes;
    std::optional<VectorWriter> vectors;
    if (leads && !save_vocab_.empty()) counts.emplace(save_vocab_);
    if (leads && !output_.empty() && classes_ > 0) classes.emplace(output_);
    if (leads && !output_.empty() && classes_ == 0)
      vectors.emplace(output_, binary_ != 0 ? VectorFormat::binary : VectorFormat::text);

    PackSettings settings;
    settings.tokenizer.kind = TokenizerKind::whitespace;
    settings.read.format = InputFormat::lines;
    const Pack pack(open_corpus({&input_, 1}, settings, output_.empty() ? "-" : output_, threads));
    TrainingJob job(pack, request_, hooks);
    const Vocabulary words = with_end_of_line(job.lexicon().words, pack.totals().sentences);
    if (counts) write_counts(*counts, words);
    if (output_.empty()) return kDone;
    if (vectors)
      vectors->require_room(
          estimate_vector_bytes(vectors->format(), words.size(), request_.model.dim, words.letter_bytes()));

    log_start(job);
    TrainResult result = job.run().value();
    log_result(result);
    result.vectors = with_end_of_line(job.lexicon().words, result.vectors);
    if (vectors) vectors->write(words, result.vectors, threads);
    if (classes)
      write_classes(*classes, words, kmeans_classes(result.vectors, std::min(classes_, words.size()), threads));
    return kDone;
  }

 private:
  TrainRequest request_;
  std::string input_;
  std::string output_;
  std::string save_vocab_;
  std::string read_vocab_;
  uint32_t hs_ = 0;
  uint32_t classes_ = 0;
  uint32_t debug_ = 2;
  uint32_t binary_ = 0;
  uint32_t cbow_ = 1;
};

const bool word2vec_registered = register_command<Word2vecCommand>({
    .name = "word2vec",
    .group = Group::compatibility,
    .summary = "Train with word2vec.c's flags, defaults and files",
    .description = "Flags take one dash or two. A link to shardvec that is named word2vec runs this command.",
    .example = "shardvec word2vec -train text8 -output vectors.bin -size 200 -cbow 0 -binary 1",
});

}  // namespace
}  // namespace shardvec::cli
