// One run of a sweep. All its state is in its own folder, so any number of jobs can work on one sweep.
#pragma once

#include "cli/command.hpp"
#include "cli/sweep/grid.hpp"

namespace shardvec::cli {

// What all the runs share. The checksums tell whether work found in a folder is this work.
struct SweepJob {
  std::string corpus;
  std::string corpus_checksum;
  Path folder;
  Arguments threads;  // for train and eval; empty leaves the choice to them
  Arguments eval_arguments;
  std::string eval_checksum;
};

// Borrows both its arguments.
class SweepRun {
 public:
  // Refuses a folder that holds a finished run of another corpus or other settings.
  SweepRun(const SweepJob& job, const GridPoint& point);

  const std::string& name() const { return point_.name; }
  bool is_finished() const { return is_trained() && is_scored(); }
  // Trains and scores, as far as is still needed. A failure is logged and recorded, not thrown.
  ExitStatus finish(const std::atomic<bool>& stop) const;
  // The name, settings and state, and once they exist the scores, loss and time.
  Json result() const;

 private:
  Json recipe() const;
  bool is_trained() const;
  bool is_scored() const;
  ExitStatus train(const File& log_file, const std::atomic<bool>& stop) const;
  ExitStatus score(const std::atomic<bool>& stop) const;
  ExitStatus record_failure(std::string_view command, int status, std::string_view errors) const;

  const SweepJob& job_;
  const GridPoint& point_;
  Path folder_;
};

}  // namespace shardvec::cli
