// A job's checkpoint folder: its lock, and when to save. Every replica has one. The leader holds the lock and writes
// the checkpoint; a replica that trains a later member of an ensemble by itself saves that in a file of its own.
#pragma once

#include "files/folder_lock.hpp"
#include "job/replicas.hpp"

namespace shardvec {

Path member_file_in(const Path& folder, uint32_t member);
// Of a checkpoint or its folder: 1.5 is half way through an ensemble's second run. It may check the members' files.
double runs_done(const Path& path, bool verify = false);

class CheckpointFolder {
 public:
  // Creates the folder, and refuses it if another job has it, or if it has no room for a save.
  CheckpointFolder(const TrainingJob& job, const Replica& replica);

  const Path& file() const { return file_; }
  Path member_file(uint32_t member) const { return member_file_in(file_.parent_path(), member); }
  bool has_checkpoint() const { return std::filesystem::exists(file_); }

  // Any thread may ask these.
  bool save_is_due() const { return since_save_.seconds() >= request_.checkpoint_every; }
  bool must_stop() const;

  // A save that fails leaves the last good one. That is fatal if the job is about to stop, and else only a warning.
  void save(Transport& team, const RunRecord& record, const Vocabulary& words, const Model& model, const Matrix& sum,
            bool stopping);

 private:
  const TrainRequest& request_;
  const Replica& replica_;
  JobHooks hooks_;
  Path file_;
  std::optional<FolderLock> lock_;
  Stopwatch since_save_;
  double save_seconds_;
  uint32_t cleared_members_ = 0;
};

}  // namespace shardvec
