#include "files/folder_lock.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <utility>

#include "core/error.hpp"

namespace shardvec {
namespace {

constexpr std::chrono::seconds kLockHeartbeat{1};
constexpr double kLeaseSeconds = 30;
// However old a heartbeat looks, the clock of its node may only be behind.
constexpr double kLeastWatchSeconds = 4;

std::mutex taken_locks_mutex;
std::vector<const FolderLock*> taken_locks;

}  // namespace

FolderLock::FolderLock(Path folder, const Hooks& hooks)
    : folder_(std::move(folder)), plain_lock_(File::open_or_create(folder_ / "lock")) {
  // The quick answer where it works, and the only lock that earlier releases know.
  if (::flock(plain_lock_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return;
  try {
    acquire(hooks);
  } catch (...) {
    release();
    throw;
  }
  if (!is_held()) {
    release();
    return;
  }
  const std::scoped_lock guard(taken_locks_mutex);
  taken_locks.push_back(this);
}

FolderLock::~FolderLock() {
  const std::scoped_lock guard(taken_locks_mutex);
  std::erase(taken_locks, this);
  release();
}

// A folder can be renamed only over an empty one, so of many who try, one succeeds. A dead holder's claim is removed
// by its own unique name, so a slow contender cannot remove that of a quicker one.
void FolderLock::acquire(const Hooks& hooks) {
  std::error_code error;
  std::filesystem::create_directory(staged_, error);
  if (error) fail_system(folder_.string(), "lock it", error.value());
  try {
    claim_.emplace(staged_ / tag_, staged_.string(), kLockHeartbeat);
  } catch (const FileError& failure) {
    // Only a holder removes what others have staged.
    if (failure.error_number() == ENOENT || failure.error_number() == ESTALE) return;
    throw;
  }
  for (int attempt = 0; std::rename(staged_.c_str(), held_.c_str()) != 0; ++attempt) {
    if (errno == ENOENT || errno == ESTALE) break;
    if ((errno != ENOTEMPTY && errno != EEXIST) || attempt == 100) fail_system(held_.string(), "replace it", errno);
    for (const std::string& holder : names_in(held_)) {
      if (!outlast(held_ / holder, hooks)) return;
      std::filesystem::remove(held_ / holder, error);
    }
    ::rmdir(held_.c_str());
  }
  if (!is_held()) return;
  claim_->follow_to(held_ / tag_);
  for (const std::string& name : names_in(folder_, "lock.")) {
    if (Claim::is_tag(name.substr(name.find('.') + 1))) std::filesystem::remove_all(folder_ / name, error);
  }
}

// Watches a holder until it shows life, which gives false, or is gone, dead or out of time.
bool FolderLock::outlast(const Path& holder, const Hooks& hooks) const {
  const std::string tag = holder.filename();
  const std::optional<Claim::Sighting> first = Claim::look_at(holder, tag);
  if (!first) return true;
  const double wait = std::clamp(kLeaseSeconds - (claim_->made() - first->touched), kLeastWatchSeconds, kLeaseSeconds);
  const Stopwatch watch;
  bool has_said = false;
  for (auto seen = first; seen && seen->maker != Claim::Maker::dead; seen = Claim::look_at(holder, tag)) {
    if (seen->maker == Claim::Maker::alive || seen->touched != first->touched) return false;
    if (watch.seconds() >= wait) break;
    if (watch.seconds() > 2 && !std::exchange(has_said, true)) {
      hooks.say(Level::info, "{}: the job that had this folder is silent; taking over in {:.0f}s unless it stirs",
                folder_.string(), wait - watch.seconds());
    }
    if (has_said && hooks.progress)
      hooks.progress({"waiting", "seconds", static_cast<uint64_t>(watch.seconds()), static_cast<uint64_t>(wait)});
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

void FolderLock::release() noexcept {
  const bool has_tried = claim_.has_value();
  claim_.reset();
  // Neither goes unless it is empty.
  ::rmdir(staged_.c_str());
  if (has_tried) ::rmdir(held_.c_str());
  plain_lock_ = {};
}

bool FolderLock::is_held() const { return claim_ && Claim::look_at(held_ / tag_, {}); }

void FolderLock::require_held() const {
  if (is_held()) return;
  fail(
      "{}: another job took this folder over while this one was stalled, or it was removed; leave the work to that "
      "job, or run again",
      folder_.string());
}

void FolderLock::require_held_around(const Path& file) {
  const std::scoped_lock guard(taken_locks_mutex);
  std::error_code ignored;
  for (const FolderLock* lock : taken_locks) {
    if (std::filesystem::equivalent(lock->folder_, file.parent_path() / ".", ignored)) lock->require_held();
  }
}

}  // namespace shardvec
