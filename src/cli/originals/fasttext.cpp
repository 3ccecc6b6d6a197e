// fastText's flags, defaults and files.
#include <fmt/ranges.h>

#include <iostream>

#include "analysis/queries.hpp"
#include "cli/originals/original.hpp"
#include "core/error.hpp"
#include "job/train_files.hpp"
#include "job/training_run.hpp"
#include "job/vectors/load_vectors.hpp"

namespace shardvec::cli {
namespace {

struct FastTextCommand : OriginalTrainer {
  enum class Loss { negatives, tree };

  SHARDVEC_POSITIONAL(std::string, task, "TASK", "skipgram, cbow, print-word-vectors or nn", required());
  SHARDVEC_POSITIONAL(std::string, model_path, "MODEL", "For the last two, a .bin file");
  QuerySettings query;
  SHARDVEC_DECLARE(options.positional("K", &query.top, "For nn, how many neighbours"));
  SHARDVEC_SETTING(std::string, input, "", "Text with white space between its tokens, or a pack");
  SHARDVEC_SETTING(std::string, output, "", "Write PREFIX.bin and PREFIX.vec", takes("PREFIX"));
  SHARDVEC_DECLARE(declare_training(options));
  SHARDVEC_SETTING(uint32_t, minn, 3, "The fewest characters in an n-gram", range(0, 100));
  SHARDVEC_SETTING(uint32_t, maxn, 6, "The most; 0 for no n-grams", range(0, 100));
  SHARDVEC_SETTING(uint32_t, bucket, 2'000'000, "The n-grams are hashed into this many", range(0, 100'000'000));
  SHARDVEC_SETTING(Loss, loss, Loss::negatives, "Negative sampling, or hierarchical softmax", one_of({"ns", "hs"}));
  SHARDVEC_SETTING(bool, save_output, false, "Write the context vectors to PREFIX.output", named("saveOutput"));
  SHARDVEC_SETTING(uint32_t, word_ngrams, 1, "Only classifiers use another", named("wordNgrams").range(1, 1));
  SHARDVEC_SETTING(uint32_t, rate_interval, 100, "No effect: the rate falls after every batch", named("lrUpdateRate"));
  SHARDVEC_DECLARE(options.setting("debug", debug, "fastText's -verbose: 0 logs only warnings and errors"));

  void declare_training(Options& options) {
    request.model.alpha = 0.05;
    request.model.ns_exponent = 0.5;
    request.model.start_range = 1;
    request.model.own_weight = 0;
    request.model.whole_above = UINT64_MAX;
    request.model.seed = 0;
    declare_shared(options,
                   {"dim", "window", "epochs", "negative", "min-count", "alpha", "sample", "threads", "seed", "init"});
    options.at("window").named("ws");
    options.at("epochs").named("epoch");
    options.at("negative").named("neg");
    options.at("min-count").named("minCount");
    options.at("alpha").named("lr").default_is("0.05");
    options.at("sample").short_name('t');
    options.at("threads").named("thread");
    options.at("init").named("pretrainedVectors");
  }

  // Here -verbose takes a level, and every command's --verbose does not.
  Arguments translate(Arguments arguments) const override {
    std::ranges::replace(arguments, std::string("-verbose"), std::string("-debug"));
    return OriginalTrainer::translate(std::move(arguments));
  }

  void run() override {
    obey_debug();
    if (task == "skipgram" || task == "cbow") return train();
    if (task != "nn" && task != "print-word-vectors")
      fail<UsageError>("fastText's '{}' is not offered; the tasks are skipgram, cbow, print-word-vectors and nn", task);
    if (model_path.empty()) fail<UsageError>("{} needs a model; name its .bin file", task);
    WordSpace space = load_space(model_path, {.threads = query.threads}, terminal());
    task == "nn" ? print_neighbours(std::move(space).with_unit_rows(query.threads)) : print_vectors(space);
  }

  void train() {
    if (!model_path.empty()) fail<UsageError>("unexpected argument '{}'; name the text with -input", model_path);
    if (input.empty() || output.empty()) fail<UsageError>("training needs -input FILE and -output PREFIX");
    ModelSettings& model = request.model;
    model.architecture = task == "cbow" ? Architecture::cbow : Architecture::skipgram;
    model.subwords = maxn > 0 && bucket > 0;
    if (model.subwords) std::tie(model.minn, model.maxn, model.buckets) = std::tuple(std::max(minn, 1U), maxn, bucket);
    model.hierarchical_softmax = loss == Loss::tree;
    if (model.hierarchical_softmax) model.negative = 0;
    if (save_output && model.negative == 0) fail<UsageError>("-saveOutput needs negative sampling; drop -loss hs");
    request.wants_outputs = true;
    check_request();

    OutputNames whole{.format = VectorFormat::fasttext, .has_companions = false};
    OutputNames words{.format = VectorFormat::text, .has_companions = false};
    OutputNames context{.format = VectorFormat::text, .has_companions = false};
    if (hooks.transport->is_leader()) {
      whole.vectors = output + ".bin";
      words.vectors = output + ".vec";
      if (save_output) context.vectors = output + ".output";
    }
    std::array<TrainOutputs, 3> outputs = {TrainOutputs(whole), TrainOutputs(words), TrainOutputs(context)};

    const Pack pack = training_pack({&input, 1}, whitespace_lines(request.run.threads), output, hooks);
    TrainingJob job(pack, request, hooks);
    for (const TrainOutputs& files : outputs) files.require_room(job.lexicon().words, model);
    Vectors vectors = run_training(job, Json::object());
    for (const size_t file : {0, 1}) outputs[file].write(vectors, request.run.threads);
    outputs[2].write({std::move(vectors.words), std::move(vectors.context)}, request.run.threads);
  }

  // As fastText does, it takes each word exactly as typed, and gives zeros for one without a vector.
  static void print_vectors(const WordSpace& space) {
    for (std::string word; std::cin >> word; flush_output()) {
      std::vector<float> values(space.matrix().dim());
      if (const std::optional<uint32_t> row = space.find_exactly(word)) {
        std::ranges::copy(space.matrix().row(*row), values.begin());
      } else if (const auto composed = space.subwords() ? space.subwords()->compose({&word, 1}) : std::nullopt) {
        values = composed->values;
      }
      print(fmt::format("{} {} \n", word, fmt::join(values, " ")));
    }
  }

  void print_neighbours(const WordSpace& space) const {
    for (std::string word; print("Query word? "), flush_output(), std::cin >> word;) {
      const Result result = answer_queries(space, QueryKind::neighbours, {&word, 1}, query, terminal());
      for (const Json& answer : result.json["results"]) {
        for (const Json& near : answer["neighbours"])
          print(fmt::format("{} {:g}\n", plain_text(near["word"]), near["cosine"].get<double>()));
      }
    }
  }
};

const bool fasttext_registered = register_command<FastTextCommand>({
    .name = "fasttext",
    .group = Group::compatibility,
    .summary = "Train and query with fastText's flags, defaults and files",
    .description = "Flags take one dash or two. A link to shardvec that is named fasttext runs this command.",
    .example = "shardvec fasttext skipgram -input text.txt -output model -dim 300\n"
               "shardvec fasttext print-word-vectors model.bin < words.txt",
});

}  // namespace
}  // namespace shardvec::cli
