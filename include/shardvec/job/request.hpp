// A whole training job as its caller describes it, and what it gives back.
#pragma once

#include <atomic>

#include "shardvec/core/progress.hpp"
#include "shardvec/train/checkpoint.hpp"
#include "shardvec/vectors/vectors.hpp"

namespace shardvec {

struct TrainRequest {
  ModelSettings model;
  RunSettings run;
  uint32_t ensemble = 1;
  bool wants_context = false;

  // Files. An empty name means none.
  std::string keep_words;
  std::string init;
  std::string continue_from;
  // Instead of the words that min_count and max_vocab would choose.
  std::optional<Vocabulary> fixed_words;

  std::string checkpoint;
  // In seconds. The last two count from `clock`, and 0 means none.
  double checkpoint_every = 900;
  double time_limit = 0;
  double time_budget = 0;
  Stopwatch clock;

  // Throws a UsageError for settings that are impossible, alone or together.
  void validate(unsigned ranks) const;
};

enum class Notice { info, warning };

struct JobHooks {
  ProgressCallback progress = {};
  std::function<void(Notice, const std::string&)> notify = [](Notice, const std::string&) {};
  // When it becomes true, the job saves a checkpoint and stops.
  const std::atomic<bool>* stop = nullptr;
  Transport* transport = &single_rank();
};

struct TrainResult {
  // Rows are the lexicon's. Only the leading rank's result has an ensemble's average.
  Matrix vectors = {};
  // The output side, if it was wanted.
  Table outputs = {};
  RunRecord record = {};
  // What the machine granted.
  bool pinned = false;
  uint64_t huge_page_bytes = 0;
  // Between all ranks, since the last resume, and the tokens trained in that time.
  uint64_t bytes_exchanged = 0;
  uint64_t tokens_since_resume = 0;
};

}  // namespace shardvec
