#include "shardvec/training.hpp"

#include "api/boundary.hpp"
#include "job/train_files.hpp"

namespace shardvec::api {
namespace {

Vocabulary vocabulary_of(std::span<const std::pair<std::string, uint64_t>> given) {
  Vocabulary words;
  for (const auto& [word, count] : given) words.add(word, count);
  const WordIndex index(words);
  for (uint32_t row = 0; row < words.size(); ++row) {
    if (words.word(row).empty() || index.find(words.word(row)) != row || words.count(row) == 0 ||
        (row > 0 && words.count(row) > words.count(row - 1)))
      fail<UsageError>(
          "word {}, '{}', is empty, repeated, uncounted or out of order; list distinct words by falling count", row,
          words.word(row));
  }
  return words;
}

struct TrainingCall {
  explicit TrainingCall(const TrainOptions& given) : hooks{hooks_for(given.monitor), given.monitor.cancel} {
    options.bind(settings);
    const auto store = [&](std::string_view name, const auto& member) {
      if (member) options.at(name).store(fmt::format("{}", *member));
    };
    if (given.cbow) options.at("model").store(*given.cbow ? "cbow" : "skipgram");
    store("dim", given.dim);
    store("window", given.window);
    store("negative", given.negative);
    store("hs", given.hierarchical_softmax);
    store("sample", given.sample);
    store("min_count", given.min_count);
    store("epochs", given.epochs);
    if (given.alpha != 0) store("alpha", &given.alpha);
    store("seed", given.seed);
    store("deterministic", given.deterministic);
    store("ensemble", given.ensemble);
    if (given.threads > 0) store("threads", &given.threads);
    settings.request.wants_context = given.keep_context;
    settings.request.wants_outputs = given.keep_tree;
    if (!given.words.empty()) settings.request.fixed_words = vocabulary_of(given.words);
    settings.request.kept_shares = given.kept_shares;
    if (given.start) settings.request.start = Internals::shared(*given.start);
    store_settings(given.settings, options);

    // Training itself watches for cancelling, so that it can save first.
    hooks.progress = [packing = hooks.progress, training = hooks_for({given.monitor.progress}).progress](
                         const shardvec::Progress& news) { (news.stage == "training" ? training : packing)(news); };
  }

  TrainSettings settings;
  Options options;
  JobHooks hooks;
};

}  // namespace

WordVectors train(const Path& corpus, const TrainOptions& options) {
  return for_caller([&] {
    TrainingCall call(options);
    return Internals::wrap(train_files(std::array{corpus.string()}, call.settings, call.options, call.hooks));
  });
}

std::string estimate(const Path& corpus, const TrainOptions& options) {
  return for_caller([&] {
    TrainingCall call(options);
    return json_text(predict_training(std::array{corpus.string()}, call.settings, call.options, call.hooks));
  });
}

std::vector<TreePath> tree_paths(std::span<const std::pair<std::string, uint64_t>> words) {
  if (words.size() < 2) fail<UsageError>("a tree needs two words or more");
  const HuffmanTree tree = for_caller([&] { return HuffmanTree(vocabulary_of(words).counts()); });
  std::vector<TreePath> paths;
  for (uint32_t word = 0; word < words.size(); ++word)
    paths.push_back({{tree.path(word).begin(), tree.path(word).end()}, tree.turns(word)});
  return paths;
}

}  // namespace shardvec::api
