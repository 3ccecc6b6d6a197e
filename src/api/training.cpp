#include "shardvec/training.hpp"

#include "api/boundary.hpp"
#include "job/epoch_training.hpp"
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
    // A report gives the default floor as a number, which would otherwise bend the schedule of a repeated run.
    if (ModelSettings& model = settings.request.model; model.alpha && model.min_alpha == *model.alpha * 1e-4) {
      model.min_alpha.reset();
      options.at("min-alpha").was_given = false;
    }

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

struct EpochTrainer::State : EpochTraining {
  using EpochTraining::EpochTraining;
};

EpochTrainer EpochTrainer::start(const Path& corpus, const TrainOptions& options) {
  return for_caller([&] {
    const TrainingCall call(options);
    const std::array inputs = {corpus.string()};
    const Json given = settings_in_effect(inputs, call.options);
    std::unique_ptr<const Pack> pack = chosen_documents(inputs, call.settings, call.hooks);
    TrainRequest request = call.settings.checked_request(call.options, 1, pack->totals().tokens);
    if (request.model.members() > 1 || !request.checkpoint.empty() || request.time_budget > 0 ||
        request.run.replicas > 1U || !call.settings.outputs.vectors.empty())
      fail<UsageError>(
          "this trains one run, in memory; use train for ensembles, resamples, replicas, budgets or files");
    request.run.replicas = 1;
    EpochTrainer trainer;
    trainer.state_ = std::make_shared<State>(std::move(pack), std::move(request), given, call.hooks);
    return trainer;
  });
}

double EpochTrainer::train_epoch(double alpha, double min_alpha, const Monitor& monitor) {
  return for_caller([&] { return state_->train_epoch(alpha, min_alpha, {hooks_for(monitor)}).loss; });
}

EpochTrainer::Weights EpochTrainer::weights() const {
  const Model& model = state_->model();
  const ModelSettings& settings = state_->settings();
  const auto rows_of = [&](bool has_them, const Table& table, size_t first, size_t step) {
    return has_them ? MatrixView{table.row(first), table.rows() / step, table.dim(), table.stride() * step}
                    : MatrixView();
  };
  const size_t outputs = settings.outputs_per_word();
  return {rows_of(model.composition.is_plain(), model[kInputSide], 0, 1),
          rows_of(settings.negative > 0, model[kOutputSide], 0, outputs),
          rows_of(settings.hierarchical_softmax, model[kOutputSide], outputs - 1, outputs)};
}

WordVectors EpochTrainer::finished(const Monitor& monitor) const {
  return for_caller([&] { return Internals::wrap(state_->finished({hooks_for(monitor)})); });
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
