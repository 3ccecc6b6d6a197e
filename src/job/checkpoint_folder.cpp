#include "job/checkpoint_folder.hpp"

#include <algorithm>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/partial_files.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

// Until a save has been timed, assume a busy shared file system.
constexpr double kSlowSaveBytesPerSecond = 100e6;

}  // namespace

CheckpointFolder::CheckpointFolder(const TrainRequest& request, const JobHooks& hooks, uint64_t save_bytes)
    : request_(request),
      hooks_(hooks),
      file_(Checkpoint::file_in(request.checkpoint)),
      save_seconds_(static_cast<double>(save_bytes) / kSlowSaveBytesPerSecond) {
  if (!hooks.transport->is_leader()) return;
  std::error_code error;
  std::filesystem::create_directories(request.checkpoint, error);
  if (error) fail_system(request.checkpoint, "create the checkpoint folder", error.value());
  if (!lock_.emplace(request.checkpoint, hooks).is_held()) {
    fail("{}: another job is using this checkpoint folder; wait for it, or choose another --checkpoint",
         request.checkpoint);
  }
  clear_all_partials(file_);
  // A run that can resume is let on even if the disk is full.
  const AtomicFile probe(file_);
  if (!has_checkpoint()) probe.require_room(save_bytes);
  if (probe.free_bytes() < save_bytes * (has_checkpoint() ? 1 : 2)) {
    hooks.say(Level::warning,
              "{}: its disk has no room for two saves of {}, so one cannot replace another; free some space",
              request.checkpoint, format_bytes(save_bytes));
  }
}

bool CheckpointFolder::has_checkpoint() const { return std::filesystem::exists(file_); }

bool CheckpointFolder::must_stop() const {
  if (hooks_.stop != nullptr && hooks_.stop->load(std::memory_order_relaxed)) return true;
  const double margin = std::min(2 * save_seconds_ + 1, request_.time_limit / 2);
  return request_.time_limit > 0 && request_.clock.seconds() >= request_.time_limit - margin;
}

void CheckpointFolder::save(const RunRecord& record, const Vocabulary& words, const Model& model, const Matrix& sum,
                            bool stopping) {
  const Stopwatch stopwatch;
  try {
    if (hooks_.transport->is_leader()) save_checkpoint(file_, record, words, model, sum, request_.run.threads);
    save_seconds_ = stopwatch.seconds();
    hooks_.say(Level::info, "saved {} in {}", file_.string(), format_seconds(save_seconds_));
  } catch (const Error& error) {
    if (lock_) lock_->require_held();
    const std::string_view earlier = has_checkpoint() ? "The earlier checkpoint is intact" : "There is no checkpoint";
    if (stopping) fail("{}. {}", error.what(), earlier);
    hooks_.say(Level::warning, "{}. {}, and the job goes on", error.what(), earlier);
  }
  // No rank may leave, and have the launcher end the others, before the save is safe.
  hooks_.transport->any(false);
  since_save_ = {};
}

}  // namespace shardvec
