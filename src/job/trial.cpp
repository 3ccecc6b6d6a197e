#include "job/trial.hpp"

#include "job/replicas.hpp"

namespace shardvec {
namespace {

// `work` gets each replica's trainer, and an empty state.
void with_trainers(const TrainingJob& job, const ModelSettings& settings, const RunSettings& run, uint64_t positions,
                   const std::function<void(Trainer&, TrainState&, bool leads)>& work) {
  for_each_replica(job.topology(), run, {}, [&](const Replica& replica) {
    const BoundThreads pinned(replica.topology, replica.run.threads, run.pinning);
    const Task task(job.pack(), job.lexicon(), settings, job.layout().composition(), positions);
    const Model model = job.starting_model(settings, replica.topology, replica.run.threads);
    TrainState state{.epochs = std::vector<Tally>(settings.epochs)};
    work(*make_trainer(task, model, replica.run, replica.transport), state, replica.leads_process);
  });
}

}  // namespace

TrainingSpeed time_training(const TrainingJob& job, const ModelSettings& settings, const RunSettings& run,
                            double seconds) {
  struct Mark {
    uint64_t position = 0;
    double seconds = 0;
  };
  TrainingSpeed speed;
  with_trainers(job, settings, run, UINT64_MAX, [&](Trainer& trainer, TrainState& state, bool leads) {
    const Stopwatch stopwatch;
    Mark first;
    Mark last;
    trainer.run(state, {.should_pause = [&] { return stopwatch.seconds() >= seconds; },
                        .observe =
                            [&](uint64_t position, const Tally&) {
                              if (position == last.position) return;
                              if (first.position == 0) first = last;
                              last = {position, stopwatch.seconds()};
                            }});
    if (!leads) return;
    const double runs_per_second = static_cast<double>(last.position - first.position) /
                                   static_cast<double>(state.position) / (last.seconds - first.seconds);
    speed = {trainer.hot_rows(), static_cast<double>(state.total().tokens) * runs_per_second,
             state.total().operations(settings.dim) * runs_per_second / 1e9};
  });
  return speed;
}

double loss_of_short_run(const TrainingJob& job, const ModelSettings& settings, const RunSettings& run,
                         uint64_t positions) {
  double loss = 0;
  with_trainers(job, settings, run, positions, [&](Trainer& trainer, TrainState& state, bool leads) {
    trainer.run(state, {});
    if (leads) loss = state.total().mean_loss();
  });
  return loss;
}

}  // namespace shardvec
