#include "job/training_run.hpp"

#include <algorithm>

#include "analysis/ensemble.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "job/checkpoint_folder.hpp"
#include "job/diagnosis.hpp"
#include "job/needs.hpp"
#include "job/time_budget.hpp"

namespace shardvec {
namespace {

// One rank's part.
class TrainingRun {
 public:
  explicit TrainingRun(TrainingJob& job)
      : job_(job), request_(job.request()), hooks_(job.hooks()), transport_(*hooks_.transport), budget_(job, record_) {
    record_.identity = job.identity();
    record_.positions = Schedule(request_.model, job.pack().blocks().size()).positions();
    record_.state.epochs.resize(request_.model.epochs);
  }

  TrainResult run() {
    const PinnedThreads pinned(job_.topology(), threads(), request_.run.pinning);
    if (!request_.checkpoint.empty()) folder_.emplace(request_, hooks_, checkpoint_bytes(job_));
    if (folder_ && folder_->has_checkpoint()) resume();
    require_agreement();

    TrainResult result{.pinned = pinned.active()};
    const uint64_t tokens_before = record_.state.total().tokens;
    for (;; ++record_.member, record_.state.position = 0) {
      if (record_.state.position == 0) start_member();
      if (members() == 1) job_.release_earlier_model();
      result.huge_page_bytes = huge_page_bytes();
      train_member();
      if (request_.wants_context) result.context = model_.take_context();
      if (members() > 1) add_member();
      if (record_.member + 1 == members()) break;
    }
    normalize_rows(sum_, threads());
    result.vectors = members() > 1 ? std::move(sum_) : model_.take_vectors();
    result.record = record_;
    result.tokens_since_resume = record_.state.total().tokens - tokens_before;
    for (const double bytes : transport_.gather(static_cast<double>(transport_.bytes_sent())))
      result.bytes_exchanged += static_cast<uint64_t>(bytes);
    return result;
  }

 private:
  unsigned threads() const { return request_.run.threads; }
  uint32_t members() const { return request_.model.ensemble; }
  bool must_stop() const { return folder_ ? folder_->must_stop() : hooks_.stop != nullptr && *hooks_.stop; }

  void start_member() {
    model_ = {};
    model_ = job_.starting_model(record_.member, job_.topology(), threads());
  }

  void resume() {
    const Checkpoint checkpoint(folder_->file());
    const RunRecord& saved = checkpoint.record();
    budget_.inherit_mark(saved.identity);
    checkpoint.require_identity(record_.identity);
    if (saved.positions != record_.positions || saved.state.epochs.size() != request_.model.epochs ||
        saved.member >= members()) {
      fail_damaged(checkpoint.name(), "its progress and its settings disagree");
    }
    start_member();
    checkpoint.load_into(model_, threads());
    if (transport_.is_leader()) sum_ = checkpoint.load_sum();
    record_ = saved;
    ++record_.resumes;
    hooks_.say(Level::info, "resuming from {} at {:.1f}%", checkpoint.name(),
               100 * record_.share_done(record_.state.position) / members());
  }

  void require_agreement() const {
    uint64_t start = mix_bits(record_.state.position + record_.member * record_.positions);
    for (const auto& entry : record_.identity) start = checksum(entry.second, start);
    const std::vector<double> starts = transport_.gather(static_cast<double>(start >> 11));
    if (std::ranges::min(starts) != std::ranges::max(starts))
      fail("the ranks see different corpora, settings or checkpoints; put the files where every node can read them");
  }

  TrainControl control() const {
    return {.should_pause =
                [this] { return budget_.share_spent() >= 1 || must_stop() || (folder_ && folder_->save_is_due()); },
            .least_progress = [this] { return budget_.share_spent(); },
            .observe =
                [this](uint64_t position, const Tally& recent) {
                  if (!hooks_.progress) return;
                  const uint64_t total = job_.words_to_train();
                  const double done = record_.share_done(position) / members() * static_cast<double>(total);
                  hooks_.progress({"training", "words", static_cast<uint64_t>(done), total, recent.mean_loss()});
                }};
  }

  void train_member() {
    budget_.start_clock();
    const Task task(job_.pack(), job_.lexicon(), job_.settings_of(record_.member));
    const std::unique_ptr<Trainer> trainer = make_trainer(task, model_, request_.run, transport_);
    for (TrainState& state = record_.state; state.position < record_.positions; budget_.start_clock()) {
      trainer->run(state, control());
      if (transport_.any(budget_.share_spent() >= 1) && state.position < record_.positions) budget_.end_member();
      budget_.stop_clock();
      if (!model_.is_finite(threads())) fail_diverged(task.settings);
      const bool finished = state.position == record_.positions && record_.member + 1 == members();
      const bool stopping = transport_.any(must_stop()) && !finished;
      if (folder_) folder_->save(record_, job_.lexicon().words, model_, sum_, stopping);
      if (stopping) fail<Stopped>("stopped early{}", folder_ ? "; run the same command again to resume" : "");
    }
  }

  void add_member() {
    if (!transport_.is_leader()) return;
    Matrix vectors = model_.take_vectors();
    if (sum_.rows() == 0) sum_ = Matrix(vectors.rows(), vectors.dim());
    add_aligned(sum_, vectors, threads());
  }

  TrainingJob& job_;
  const TrainRequest& request_;
  const JobHooks& hooks_;
  Transport& transport_;
  RunRecord record_;
  TimeBudget budget_;
  std::optional<CheckpointFolder> folder_;
  Model model_;
  Matrix sum_;
};

}  // namespace

TrainResult run_training(TrainingJob& job) {
  describe_start(job);
  require_memory(job);
  TrainResult result = TrainingRun(job).run();
  describe_result(job, result);
  return result;
}

}  // namespace shardvec
