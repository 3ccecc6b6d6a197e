// word2vec.c's and word2phrase.c's flags, defaults and files.
#include <sstream>

#include "cli/originals/original.hpp"
#include "core/error.hpp"
#include "job/corpus/packing.hpp"
#include "job/train_files.hpp"
#include "job/training_run.hpp"

namespace shardvec::cli {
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

struct Word2vecCommand : OriginalTrainer {
  SHARDVEC_SETTING(std::string, train, "", "Text with white space between its tokens, or a pack", required());
  SHARDVEC_SETTING(std::string, output, "", "Where the vectors or classes go; without it, stop after the vocabulary");
  SHARDVEC_DECLARE(declare_training(options));
  SHARDVEC_SETTING(uint32_t, hs, 0, "Hierarchical softmax", takes("0|1"));
  SHARDVEC_SETTING(uint32_t, cbow, 1, "CBOW, or with 0 skip-gram", takes("0|1"));
  SHARDVEC_SETTING(uint32_t, classes, 0, "Write this many k-means classes instead of vectors", takes("K"));
  SHARDVEC_SETTING(uint32_t, binary, 0, "Write binary vectors, not text", takes("0|1"));
  SHARDVEC_SETTING(std::string, save_vocab, "", "Write `word count` lines");
  SHARDVEC_SETTING(std::string, read_vocab, "", "Take the words and their counts from such a file");
  SHARDVEC_DECLARE(options.setting("debug", debug, "0 logs only warnings and errors"));

  void declare_training(Options& options) {
    request.model.sample = 1e-3;
    declare_shared(options, {"dim", "window", "sample", "negative", "threads", "epochs", "min-count", "alpha"});
    options.at("dim").named("size");
    options.at("epochs").named("iter");
    options.at("alpha").default_is("0.05; 0.025 for skip-gram");
  }

  void run() override {
    obey_debug();
    request.model.architecture = cbow != 0 ? Architecture::cbow : Architecture::skipgram;
    request.model.hierarchical_softmax = hs != 0;
    check_request();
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
};

const bool word2vec_registered = register_command<Word2vecCommand>({
    .name = "word2vec",
    .group = Group::compatibility,
    .summary = "Train with word2vec.c's flags, defaults and files",
    .description = "Flags take one dash or two. A link to shardvec that is named word2vec runs this command.",
    .example = "shardvec word2vec -train text8 -output vectors.bin -size 200 -cbow 0 -binary 1",
});

struct Word2PhraseCommand : OriginalCommand {
  PhraseSettings phrases = {.threshold = 100};
  PackSettings resources;
  SHARDVEC_SETTING(std::string, train, "", "The text to read", required());
  SHARDVEC_SETTING(std::string, output, "", "The text to write", required());
  SHARDVEC_DECLARE(options.setting("min-count", phrases.min_count, "Never join rarer words or pairs"));
  SHARDVEC_DECLARE(options.setting("threshold", phrases.threshold, "Join pairs that score above this"));
  SHARDVEC_DECLARE(options.setting("debug", debug, "0 logs only warnings and errors"));
  SHARDVEC_DECLARE(options.bind(resources, {"threads", "memory", "temp-dir"}));

  void run() override {
    obey_debug();
    join_phrases_in_text(train, output, phrases, resources, terminal());
  }
};

const bool word2phrase_registered = register_command<Word2PhraseCommand>({
    .name = "word2phrase",
    .group = Group::compatibility,
    .summary = "Join collocations in a text file, with the original tool's flags",
    .description =
        "Takes word2phrase's flags, with one dash or two, and its defaults. Pairs never span lines, and blank "
        "lines are left out. A link named word2phrase runs this command.",
    .example = "shardvec word2phrase -train text8 -output text8-phrase -threshold 200",
});

}  // namespace
}  // namespace shardvec::cli
