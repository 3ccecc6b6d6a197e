#include "job/checkpoint_folder.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "files/atomic_file.hpp"
#include "job/needs.hpp"

namespace shardvec {
namespace {

// Until a save has been timed, assume a busy shared file system.
constexpr double kSlowSaveBytesPerSecond = 100e6;

}  // namespace

CheckpointFolder::CheckpointFolder(const TrainingJob& job, const Replica& replica)
    : request_(job.request()),
      replica_(replica),
      hooks_(job.hooks()),
      file_(Checkpoint::file_in(request_.checkpoint)),
      save_seconds_(static_cast<double>(checkpoint_bytes(job)) / kSlowSaveBytesPerSecond) {
  if (!replica.leads_process) hooks_.notify = {};
  if (!replica.transport.is_leader()) return;
  const uint64_t save_bytes = checkpoint_folder_bytes(job);
  std::error_code error;
  std::filesystem::create_directories(request_.checkpoint, error);
  if (error) fail_system(request_.checkpoint, "create the checkpoint folder", error.value());
  if (!lock_.emplace(request_.checkpoint, hooks_).is_held()) {
    fail("{}: another job is using this checkpoint folder; wait for it, or choose another ⟦checkpoint⟧",
         request_.checkpoint);
  }
  clear_all_partials(file_);
  // A run that can resume is let on even if the disk is full.
  const AtomicFile probe(file_, kCheckpointKind.magic);
  if (!has_checkpoint()) probe.require_room(save_bytes);
  if (probe.free_bytes() < save_bytes * (has_checkpoint() ? 1 : 2)) {
    hooks_.say(Level::warning,
               "{}: its disk has no room for two saves of {}, so one cannot replace another; free some space",
               request_.checkpoint, format_bytes(save_bytes));
  }
}

Path member_file_in(const Path& folder, uint32_t member) { return folder / fmt::format("member-{}.svc", member + 1); }

double runs_done(const Path& path, bool verify) {
  const RunRecord first = Checkpoint(path).record();
  double done = first.share_done(first.state.position);
  for (uint32_t member = first.member + 1; std::filesystem::is_regular_file(member_file_in(path, member)); ++member) {
    const Checkpoint apart(member_file_in(path, member));
    if (verify) apart.verify();
    done += apart.record().share_done(apart.record().state.position) - member;
  }
  return done;
}

bool CheckpointFolder::must_stop() const {
  if (hooks_.stop != nullptr && hooks_.stop->load(std::memory_order_relaxed)) return true;
  const double margin = std::min(2 * save_seconds_ + 1, request_.time_limit / 2);
  return request_.time_limit > 0 && request_.clock.seconds() >= request_.time_limit - margin;
}

void CheckpointFolder::save(Transport& team, const RunRecord& record, const Vocabulary& words, const Model& model,
                            const Matrix& sum, bool stopping) {
  const Stopwatch stopwatch;
  const bool leads = replica_.transport.is_leader();
  const Path file = leads || team.ranks() > 1 ? file_ : member_file(record.member);
  try {
    if (team.is_leader()) save_checkpoint(file, record, words, model, sum, replica_.run.threads);
    // The checkpoint now holds these members.
    for (std::error_code ignored; leads && cleared_members_ <= record.member; ++cleared_members_)
      std::filesystem::remove(member_file(cleared_members_), ignored);
    save_seconds_ = stopwatch.seconds();
    hooks_.say(Level::info, "saved {} in {}", file.string(), format_seconds(save_seconds_));
  } catch (const Error& error) {
    if (lock_) lock_->require_held();
    const std::string_view earlier =
        std::filesystem::exists(file) ? "The earlier checkpoint is intact" : "There is no checkpoint";
    // A replica that may not speak has nobody else to tell.
    if (stopping || !replica_.leads_process) fail("{}. {}", error.what(), earlier);
    hooks_.say(Level::warning, "{}. {}, and the job goes on", error.what(), earlier);
  }
  // No rank may leave, and have the launcher end the others, before the save is safe.
  team.any(false);
  since_save_ = {};
}

}  // namespace shardvec
