// The runs of a sweep. All a run's state is in its own folder, so any number of jobs can work on one sweep.
#pragma once

#include <optional>

#include "core/json_fwd.hpp"
#include "files/folder_lock.hpp"
#include "sweep/child.hpp"

namespace shardvec {

struct GridPoint {
  std::string name;  // "dim=100,seed=2", safe as a folder's name
  std::vector<std::pair<std::string, std::string>> varied;
  Arguments train_arguments;  // sorted, so that equal settings compare equal
};

// Every combination of the varied settings, each checked as `train` would check it.
// `varied` holds "name=a,b,c" and `fixed` "name=value" or a flag's bare name. Unless one of them names the seed, each
// combination is run with `seeds` seeds from 1 up.
std::vector<GridPoint> make_grid(std::span<const std::string> varied, std::span<const std::string> fixed,
                                 uint32_t seeds);

// As far as its name tells, so without its arguments. Nothing for any other name.
std::optional<GridPoint> point_named(const std::string& name);

// From best to worst.
enum class RunOutcome { done, failed, stopped };

// What all the runs share. The checksums tell whether work found in a folder is this work.
struct SweepJob {
  std::string program;
  Hooks hooks;
  std::string corpus;
  std::string corpus_checksum;
  Path folder;
  Arguments threads = {};  // for train and eval; empty leaves the choice to them
  Arguments eval_arguments = {};
  std::string eval_checksum = {};
  bool only_looks = false;  // at runs and scores, whatever made them
};

// Borrows both its arguments.
class SweepRun {
 public:
  // Refuses a folder that holds a finished run of another corpus or other settings.
  SweepRun(const SweepJob& job, const GridPoint& point);

  const std::string& name() const { return point_.name; }
  bool is_finished() const { return is_trained() && is_scored(); }
  // Trains and scores, as far as is still needed. A failure is told to the hooks and recorded, not thrown.
  // A run that another job has, on any node, is left to it and counts as done.
  RunOutcome finish(const std::atomic<bool>& stop) const;
  // The name, settings and state, and once they exist the scores, loss and time.
  Json result() const;

 private:
  Json recipe() const;
  void refuse_other_work() const;
  bool is_trained() const;
  bool is_scored() const;
  RunOutcome train(const FolderLock& lock, const std::atomic<bool>& stop) const;
  RunOutcome score(const std::atomic<bool>& stop) const;
  RunOutcome record_failure(std::string_view command, int status, std::string_view errors) const;

  const SweepJob& job_;
  const GridPoint& point_;
  Path folder_;
};

}  // namespace shardvec
