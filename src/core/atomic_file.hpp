// An output that appears whole or not at all. Open it before long work: that is when a bad path is found.
#pragma once

#include "core/file.hpp"

namespace shardvec {

// Bytes go to "<path>.partial", which is locked, so a second writer is refused and a killed run's leftover is reused.
// "-", pipes and devices are written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const Path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  // Without a commit, the earlier file stays as it was.
  ~AtomicFile();

  const File& file() const { return file_; }
  void write(std::string_view bytes) const { file_.write(bytes); }
  // Fails now if the disk or `ulimit -f` has no room for that many bytes.
  void require_room(uint64_t bytes) const;
  // On its disk; the largest number if the file system does not say.
  uint64_t free_bytes() const;
  void commit();

 private:
  File file_;
  Path target_;
  std::string partial_;
};

void write_whole_file(const Path& path, std::string_view bytes);

// Removes the partial file of every open AtomicFile. Safe in a signal handler.
void remove_partial_files() noexcept;

enum class LockResult { locked, held_elsewhere, unsupported };

// The lock lasts until the file is closed or the process ends.
LockResult try_lock(const File& file);

}  // namespace shardvec
