// A job's checkpoint folder: its lock, and when to save. Every rank has one, and only the leader writes.
#pragma once

#include "core/folder_lock.hpp"
#include "job/request.hpp"

namespace shardvec {

class CheckpointFolder {
 public:
  // Creates the folder, and refuses it if another job has it, or if it has no room for a save of that size.
  CheckpointFolder(const TrainRequest& request, const JobHooks& hooks, uint64_t save_bytes);

  const Path& file() const { return file_; }
  bool has_checkpoint() const;

  // Any thread may ask these.
  bool save_is_due() const { return since_save_.seconds() >= request_.checkpoint_every; }
  bool must_stop() const;

  // A save that fails leaves the last good one. That is fatal if the job is about to stop, and else only a warning.
  void save(const RunRecord& record, const Vocabulary& words, const Model& model, const Matrix& sum, bool stopping);

 private:
  const TrainRequest& request_;
  const JobHooks& hooks_;
  Path file_;
  std::optional<FolderLock> lock_;
  Stopwatch since_save_;
  double save_seconds_;
};

}  // namespace shardvec
