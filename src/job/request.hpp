// A whole training job as its caller describes it, and what it gives back.
#pragma once

#include <atomic>

#include "core/hooks.hpp"
#include "job/earlier_model.hpp"
#include "model/checkpoint.hpp"
#include "train/trainer.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {

struct TrainRequest {
  SHARDVEC_GROUP(ModelSettings, model);
  SHARDVEC_SETTING(std::string, resample_by, "",
                   "Resample whole authors or outlets: the documents that share this field", takes("FIELD"));

  SHARDVEC_SECTION("Words and starting vectors");
  SHARDVEC_SETTING(std::string, keep_words, "", "Keep these words, one a line, whatever their count");
  SHARDVEC_SETTING(std::string, init, "", "Start the corpus's words from these vectors where it has them",
                   takes("VECTORS"));
  SHARDVEC_SETTING(std::string, continue_from, "",
                   "Train on from a checkpoint or vectors, keeping all its words and adding the new ones",
                   takes("MODEL"));

  SHARDVEC_SECTION("Checkpoints");
  SHARDVEC_SETTING(std::string, checkpoint, "",
                   "Save here at intervals, at the end, and on SIGUSR1, SIGTERM and SIGINT; the same command resumes",
                   takes("DIR"));
  SHARDVEC_SETTING(double, checkpoint_every, 900, "The interval",
                   in_seconds().needs("checkpoint", "to say where the saves go"));
  // These two count from `clock`, and 0 means none.
  SHARDVEC_SETTING(double, time_limit, 0, "Stop in time to save within this long, and exit with 75", in_seconds());
  SHARDVEC_SETTING(double, time_budget, 0,
                   "Hurry the learning rate if need be, and deliver finished vectors within this long", in_seconds());

  SHARDVEC_GROUP(RunSettings, run);

  Stopwatch clock;
  Path scratch;  // a folder, for resamples until they are written
  // The settings that the preset chose by the size of the corpus.
  std::vector<std::string> by_size;
  bool wants_context = false;
  bool wants_outputs = false;  // whichever of the context, tree and position rows there are
  // Vectors that are still random are an error.
  bool must_learn = false;
  // Instead of the words that min_count and max_vocab would choose.
  std::optional<Vocabulary> fixed_words;
  std::vector<double> kept_shares;  // of those; see Lexicon
  // Instead of a file in continue_from.
  std::shared_ptr<const Vectors> start;

  bool resumes() const { return !checkpoint.empty() && Checkpoint::is_checkpoint(checkpoint); }
  // Throws a UsageError for settings that are impossible, alone or together.
  void validate(unsigned ranks) const;
};

struct JobHooks : Hooks {
  // When it becomes true, the job saves any checkpoint and stops.
  const std::atomic<bool>* stop = nullptr;
  Transport* transport = &single_rank();
  // Gets each run of an ensemble, from 0, as it is added to the sum. Only the leader's is called.
  std::function<void(uint32_t member, const Matrix& aligned)> keep_member = {};
};

struct TrainResult {
  // Only the leading rank's result has an ensemble's average.
  Vectors vectors = {};
  RunRecord record = {};
  // Among frequent words, before centring would hide a collapse; for an ensemble, the highest of the leader's runs.
  double mean_cosine = 0;
  // What the machine granted.
  bool pinned = false;
  uint32_t hot_rows = 0;
  uint64_t huge_page_bytes = 0;
  // Between all ranks, since the last resume, and the tokens trained in that time.
  uint64_t bytes_exchanged = 0;
  uint64_t tokens_since_resume = 0;
};

}  // namespace shardvec
