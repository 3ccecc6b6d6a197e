#include "job/member_run.hpp"

#include "core/error.hpp"

namespace shardvec {

void check_resumable(const Checkpoint& checkpoint, const TrainingJob& job, const RunRecord& record,
                     TimeBudget& budget) {
  const RunRecord& saved = checkpoint.record();
  budget.inherit_mark(saved.identity);
  checkpoint.require_identity(record.identity);
  if (saved.positions != record.positions || saved.state.epochs.size() != job.request().model.epochs ||
      saved.member >= job.request().model.members()) {
    fail_damaged(checkpoint.name(), "its progress and its settings disagree");
  }
}

void MemberRun::start() {
  const unsigned threads = replica.run.threads;
  model = job.starting_model(job.settings_of(record.member), replica.topology, threads);
  if (record.state.position > 0) {
    Checkpoint(folder->file()).load_into(model, threads);
  } else if (folder != nullptr && std::filesystem::exists(folder->member_file(record.member))) {
    const Checkpoint checkpoint(folder->member_file(record.member));
    check_resumable(checkpoint, job, record, budget);
    if (checkpoint.record().member != record.member) fail_damaged(checkpoint.name(), "it is another member's");
    checkpoint.load_into(model, threads);
    record.state.position = checkpoint.record().state.position;
    record.state.add(checkpoint.record().state.epochs);
  }
}

bool MemberRun::must_stop() const {
  const std::atomic<bool>* const stop = job.hooks().stop;
  return folder != nullptr ? folder->must_stop() : stop != nullptr && *stop;
}

TrainControl MemberRun::control() const {
  return {.should_pause =
              [this] {
                return budget.share_spent(first, width) >= 1 || must_stop() || replica.abandoned ||
                       (folder != nullptr && folder->save_is_due());
              },
          .least_progress = [this] { return budget.share_spent(first, width); },
          .observe =
              [this](uint64_t position, const Tally& recent) {
                if (!job.hooks().progress || !replica.leads_process) return;
                const uint64_t total = job.words_to_train();
                const double members = first + width * (record.share_done(position) - record.member);
                const ModelSettings& all = job.request().model;
                const double done = all.cost_of(members) / all.cost_of(all.members()) * static_cast<double>(total);
                job.hooks().progress({"training", "words", static_cast<uint64_t>(done), total, recent.mean_loss()});
              }};
}

bool MemberRun::train() {
  budget.start_clock();
  const Task task(job.pack(), job.lexicon(), job.settings_of(record.member), model.composition);
  const std::unique_ptr<Trainer> trainer = make_trainer(task, model, replica.run, team);
  hot_rows = trainer->hot_rows();
  const uint64_t tokens_before = record.state.total().tokens;
  for (TrainState& state = record.state; state.position < record.positions; budget.start_clock()) {
    trainer->run(state, control());
    tokens_trained = state.total().tokens - tokens_before;
    if (team.any(budget.share_spent(first, width) >= 1) && state.position < record.positions)
      budget.end_member(replica.leads_process);
    budget.stop_clock();
    if (!model.is_finite(replica.run.threads)) fail_diverged(task.settings);
    const bool finished = state.position == record.positions && first + width == job.request().model.members();
    const bool stopping = team.any(must_stop() || replica.abandoned) && !finished;
    if (folder != nullptr) folder->save(team, record, job.lexicon().words, model, sum, stopping);
    if (stopping) return false;
  }
  return true;
}

}  // namespace shardvec
