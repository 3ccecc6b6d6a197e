// From a pack to vectors: chooses the words, runs the trainer, saves and resumes, and averages an ensemble.
#pragma once

#include "job/checkpoint_folder.hpp"
#include "job/earlier_model.hpp"

namespace shardvec {

// Borrows its arguments. With several ranks, each makes the same calls.
class TrainingJob {
 public:
  TrainingJob(const Pack& pack, const TrainRequest& request, const JobHooks& hooks);

  const Pack& pack() const { return pack_; }
  const TrainRequest& request() const { return request_; }
  const Lexicon& lexicon() const { return lexicon_; }
  const Topology& topology() const { return topology_; }

  // Of the ranks on this node together, at their peak: an upper estimate.
  uint64_t memory_bytes() const;
  void require_memory() const;
  uint64_t checkpoint_bytes() const;
  // Over all epochs and all runs of an ensemble.
  uint64_t words_to_train() const;

  // Trains a throwaway model in this process for about that long, and returns the words a second.
  double trial(double seconds) const;
  // Returns nothing if it stopped early, with a checkpoint to resume from. Call it once.
  std::optional<TrainResult> run();

 private:
  void choose_lexicon();
  void check_bootstrap() const;
  Identity identity() const;
  void resume(Model& model);
  double seconds_for_training() const;
  void end_at_time_budget();
  // Returns whether the run reached its end.
  bool train_member(const ModelSettings& settings, const Model& model);

  const Pack& pack_;
  const TrainRequest& request_;
  const JobHooks& hooks_;
  Transport& transport_;
  Topology topology_;
  std::optional<EarlierModel> earlier_;
  Lexicon lexicon_;

  std::optional<CheckpointFolder> folder_;
  RunRecord record_;
  Matrix sum_;
  double trained_here_ = 0;  // seconds, in this process
};

}  // namespace shardvec
