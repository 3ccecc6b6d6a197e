// Gathers a job's finished models: the whole corpus's, which is sample 0, and then each resample's.
#pragma once

#include "job/training_job.hpp"

namespace shardvec {

// A checkpoint holds the sample in progress. Each earlier one is a model beside it.
Path sample_file_in(const Path& folder, uint32_t sample);

// Only the whole's vectors stay in memory. Resamples wait in files without names.
class FinishedSamples {
 public:
  FinishedSamples(const TrainingJob& job, unsigned threads) : job_(job), threads_(threads) {}

  // So many, from the checkpoint's folder.
  void resume(uint32_t samples);
  void add(Vectors sample);
  Vectors take() { return std::move(whole_); }

 private:
  // It ties a saved sample to its run and its place.
  std::string record_of_next() const;
  void keep(Vectors sample);

  const TrainingJob& job_;
  unsigned threads_;
  uint32_t count_ = 0;
  Vectors whole_;
};

// Throws unless each of so many parts of the pack would have several stretches.
Stretches stretches_for(const Pack& pack, uint32_t parts);

}  // namespace shardvec
