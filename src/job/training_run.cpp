#include "job/training_run.hpp"

#include <algorithm>
#include <utility>

#include "analysis/ensemble.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "job/delivery.hpp"
#include "job/diagnosis.hpp"
#include "job/member_run.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"
#include "job/samples.hpp"

namespace shardvec {
namespace {

// One replica's part. The leader's record and sum are the whole job's.
class TrainingRun {
 public:
  TrainingRun(TrainingJob& job, const Replica& replica)
      : job_(job), request_(job.request()), replica_(replica), transport_(replica.transport), budget_(job, record_) {
    record_.identity = job.identity();
    record_.positions = Schedule(request_.model, job.pack().blocks().size()).positions();
    record_.state.epochs.resize(request_.model.epochs);
  }

  TrainResult run() {
    const BoundThreads pinned(replica_.topology, threads(), request_.run.pinning);
    result_.pinned = pinned.active();
    if (!request_.checkpoint.empty()) folder_.emplace(job_, replica_);
    // No replica may read the checkpoint while the leader is still trying its name as an output.
    transport_.any(false);
    if (folder_ && folder_->has_checkpoint()) resume();
    require_agreement();
    for (uint32_t first = record_.member; first < members(); record_.state.position = 0) {
      first += train_members(first);
      result_.record = record_;
    }
    result_.vectors = samples_.take();
    if (replica_.leads_process) result_.vectors.words = job_.lexicon().words;
    for (const double bytes : transport_.gather(static_cast<double>(transport_.bytes_sent())))
      result_.bytes_exchanged += static_cast<uint64_t>(bytes);
    return std::move(result_);
  }

 private:
  unsigned threads() const { return replica_.run.threads; }
  uint32_t words() const { return job_.lexicon().words.size(); }
  uint32_t members() const { return request_.model.members(); }

  void resume() {
    const Checkpoint checkpoint(folder_->file());
    check_resumable(checkpoint, job_, record_, budget_);
    // This job's identity has the settings that the checkpoint left free.
    record_.identity = std::exchange(record_, checkpoint.record()).identity;
    ++record_.resumes;
    if (!transport_.is_leader()) return;
    sum_ = checkpoint.load_sum();
    samples_.resume(record_.member / request_.model.ensemble);
    job_.hooks().say(Level::info, "resuming from {} at {:.1f}%", checkpoint.name(),
                     100 * record_.share_done(record_.state.position) / members());
  }

  void require_agreement() const {
    uint64_t start = mix_bits(record_.state.position + record_.member * record_.positions);
    for (const auto& entry : record_.identity) start = checksum(entry.second, start);
    const std::vector<double> starts = transport_.gather(static_cast<double>(start >> 11));
    if (std::ranges::min(starts) != std::ranges::max(starts))
      fail("the ranks see different corpora, settings or checkpoints; put the files where every node can read them");
  }

  // Members need no traffic, so each rank takes its own, unless that would leave half of the ranks idle. Returns how
  // many were trained.
  uint32_t train_members(uint32_t first) {
    const uint32_t left = members() - first;
    const bool apart = transport_.ranks() > 1 && (2 * left > transport_.ranks() || request_.model.deterministic);
    const uint32_t width = apart ? std::min(left, transport_.ranks()) : 1;
    const uint32_t offset = apart ? transport_.rank() : 0;
    record_.member = first + offset;
    if (offset > 0) record_.state = {.epochs = std::vector<Tally>(request_.model.epochs)};
    MemberRun member{job_,    replica_, apart ? single_rank() : transport_, first, width,
                     record_, budget_,  folder_ ? &*folder_ : nullptr,      sum_};
    if (offset < width) member.start();
    // After this, no replica reads the earlier model, or a save that the leader may replace.
    transport_.any(false);
    if (first + width == members() && replica_.leads_process) job_.release_earlier_model();
    result_.huge_page_bytes = huge_page_bytes();
    if (transport_.any(offset < width && !member.train()))
      fail<Stopped>("stopped early{}", folder_ ? "; run the same command again to resume" : "");
    result_.hot_rows = member.hot_rows;
    for (const double tokens : member.team.ranks() > 1 ? std::vector{static_cast<double>(member.tokens_trained)}
                                                       : transport_.gather(static_cast<double>(member.tokens_trained)))
      result_.tokens_since_resume += static_cast<uint64_t>(tokens);
    if (apart) {
      const std::vector<Tally> none(request_.model.epochs);
      add_ranks_tallies(transport_, offset > 0 ? record_.state.epochs : none, record_.state.epochs);
      budget_.share_mark(transport_);
    }
    collect_vectors(member);
    return width;
  }

  Matrix finish(Model& model) {
    const ModelSettings settings = job_.settings_of(record_.member);
    Vectors* const outputs =
        request_.wants_outputs && settings.ensemble == 1 && record_.member == 0 ? &sample_ : nullptr;
    return finish_model(model, settings, job_.layout(), outputs, threads(), [&](Matrix& rows) {
      if (record_.member < settings.ensemble)
        result_.mean_cosine = std::max(result_.mean_cosine, frequent_words_cosine(job_, rows));
      if (!settings.bootstrap && record_.member < settings.ensemble) return;
      // The row of a word that was never read is only where it started.
      const std::vector<uint64_t> counts = count_words_read({job_.pack(), job_.lexicon(), settings}, threads());
      for (uint32_t word = 0; word < words(); ++word) {
        if (counts[word] == 0 && job_.lexicon().words.count(word) > 0) std::ranges::fill(rows.row(word), 0);
      }
    });
  }

  // In the members' order, so that the result does not depend on the ranks.
  void collect_vectors(MemberRun& member) {
    Matrix vectors = member.model.dim() > 0 ? finish(member.model) : Matrix();
    const size_t rows = job_.layout().composition().rows();
    for (uint32_t rank = 0; rank < member.width; ++rank) {
      if (rank > 0) {
        if (transport_.is_leader()) vectors = Matrix(rows, request_.model.dim);
        transport_.send_to_leader(rank, vectors.data(), rows * Table::row_bytes_for(request_.model.dim));
      }
      if (transport_.is_leader()) add_member(member.first + rank, std::exchange(vectors, {}));
    }
  }

  void add_member(uint32_t member, Matrix vectors) {
    const uint32_t ensemble = request_.model.ensemble;
    if (ensemble > 1) {
      if (sum_.rows() == 0) sum_ = Matrix(vectors.rows(), vectors.dim());
      add_aligned(sum_, vectors, threads(), words());
      if (job_.hooks().keep_member && member < ensemble) job_.hooks().keep_member(member, vectors);
      if ((member + 1) % ensemble != 0) return;
      vectors = std::exchange(sum_, {});
    }
    sample_.words = job_.lexicon().words;
    sample_.matrix = std::move(vectors);
    if (member < ensemble) {
      deliver(sample_, request_.model, job_.layout(), threads());
    } else {
      smooth_rows(sample_.matrix, words(), request_.model.smooth, threads());
    }
    sample_.matrix.keep_first(words());
    samples_.add(std::exchange(sample_, {}));
  }

  TrainingJob& job_;
  const TrainRequest& request_;
  const Replica& replica_;
  Transport& transport_;
  RunRecord record_;
  TimeBudget budget_;
  std::optional<CheckpointFolder> folder_;
  Matrix sum_;
  Vectors sample_;  // in progress
  FinishedSamples samples_{job_, threads()};
  TrainResult result_;
};

}  // namespace

Vectors run_training(TrainingJob& job, const Json& given) {
  describe_start(job);
  require_memory(job);
  TrainResult result;
  for_each_replica(job.topology(), job.run(), job.hooks(), [&](const Replica& replica) {
    TrainResult own = TrainingRun(job, replica).run();
    if (replica.leads_process) result = std::move(own);
  });
  if (job.hooks().transport->is_leader()) describe_result(job, result);
  Vectors& vectors = result.vectors;
  const uint32_t words = vectors.words.size();
  if (job.request().model.bootstrap && vectors.matrix.rows() > 0)
    keep_rows(vectors, [&](uint32_t row) { return has_vector(vectors.matrix.row(row)); });
  if (vectors.words.size() < words)
    job.hooks().say(Level::info, "words that the sample lacks, and that get no vector: {}",
                    words - vectors.words.size());
  vectors.set_record(training_report(job, result, given));
  return std::move(vectors);
}

}  // namespace shardvec
