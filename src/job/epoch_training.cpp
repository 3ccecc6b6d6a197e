#include "job/epoch_training.hpp"

#include "core/error.hpp"
#include "job/delivery.hpp"
#include "job/diagnosis.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"

namespace shardvec {

EpochTraining::EpochTraining(std::unique_ptr<const Pack> pack, TrainRequest request, Json given, JobHooks hooks)
    : pack_(std::move(pack)), request_(std::move(request)), given_(std::move(given)), hooks_(std::move(hooks)) {
  require_memory(job_);
  const BoundThreads pinned(job_.topology(), request_.run.threads, request_.run.pinning);
  model_ = job_.starting_model(settings(), job_.topology(), request_.run.threads);
  job_.release_earlier_model();
  request_.start.reset();
}

Tally EpochTraining::train_epoch(double alpha, double min_alpha, JobHooks hooks) {
  hooks_ = std::move(hooks);
  ModelSettings epoch = settings();
  std::tie(epoch.epochs, epoch.alpha, epoch.min_alpha) = std::tuple(1, alpha, min_alpha);
  epoch.seed += uint64_t{record_.state.epochs.size()} << 32;
  epoch.validate();

  const Stopwatch clock;
  const BoundThreads pinned(job_.topology(), request_.run.threads, request_.run.pinning);
  const Task task(*pack_, job_.lexicon(), epoch, model_.composition);
  const auto observe = [&](uint64_t position, const Tally& recent) {
    if (hooks_.progress)
      hooks_.progress({"training", "blocks", position, task.schedule.positions(), recent.mean_loss()});
  };
  TrainState state{.epochs = {Tally()}};
  make_trainer(task, model_, job_.run(), single_rank())->run(state, {.observe = observe});
  if (!model_.is_finite(request_.run.threads)) fail_diverged(epoch);
  record_.seconds += clock.seconds();
  return record_.state.epochs.emplace_back(state.total());
}

Vectors EpochTraining::finished(JobHooks hooks) {
  hooks_ = std::move(hooks);
  const unsigned threads = request_.run.threads;
  Model copy{by_side([&](Side side) { return Table(model_[side].rows(), model_[side].dim()); }), model_.composition};
  for (const Side side : kSides)
    std::copy_n(model_[side].row(0), model_[side].rows() * model_[side].stride(), copy[side].row(0));
  TrainResult result{.vectors = {job_.lexicon().words, {}}, .record = record_};
  Vectors& vectors = result.vectors;
  vectors.matrix = finish_model(copy, settings(), job_.layout(), &vectors, threads,
                                [&](Matrix& rows) { result.mean_cosine = frequent_words_cosine(job_, rows); });
  deliver(vectors, settings(), job_.layout(), threads);
  if (!record_.state.epochs.empty()) describe_result(job_, result);
  vectors.set_record(training_report(job_, result, given_));
  return std::move(vectors);
}

}  // namespace shardvec
