// Gives a folder to one job at a time, also where file locks are local to a node or absent.
#pragma once

#include "core/hooks.hpp"
#include "files/claim.hpp"

namespace shardvec {

// The holder's Claim lies in "<folder>/lock.held". A holder that is proved dead is replaced at once, and one that
// cannot be seen from here when its heartbeat has been still for 30 seconds. So a holder that was only suspended may
// lose the folder. AtomicFile asks before each commit there; ask before any other change.
class FolderLock {
 public:
  // The folder must exist. Returns without the lock if another job has it. It says so if it waits.
  FolderLock(Path folder, const Hooks& hooks);
  ~FolderLock();

  // Asks the file system each time. Once false, it stays so.
  bool is_held() const;
  // Throws if another job has taken the folder over.
  void require_held() const;
  // The same, for any lock that this process took on the file's folder.
  static void require_held_around(const Path& file);

 private:
  void acquire(const Hooks& hooks);
  bool outlast(const Path& holder, const Hooks& hooks) const;
  void release() noexcept;

  Path folder_;
  std::string tag_ = Claim::new_tag();
  Path held_ = folder_ / "lock.held";
  Path staged_ = folder_ / ("lock." + tag_);
  File plain_lock_;
  std::optional<Claim> claim_;
};

}  // namespace shardvec
