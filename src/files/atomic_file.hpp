// An output that appears whole or not at all. Open it before long work: that is when a bad path is found.
#pragma once

#include <memory>

#include "files/claim.hpp"
#include "files/file.hpp"
#include "files/guard.hpp"

namespace shardvec {

// Bytes go to a temporary file of this writer's own, and those that killed writers left are cleared. A second writer
// is refused where locks work; elsewhere the last to commit wins. Descriptors, pipes and devices are written directly.
// Without a commit, the earlier file stays as it was.
class AtomicFile {
 public:
  // One of shardvec's own files is replaced only by its own kind, which starts with that `magic`.
  explicit AtomicFile(const Path& path, std::string_view magic = {});

  const File& file() const { return file_; }
  void write(std::string_view bytes) const { file_.write(bytes); }
  // Fails now if the disk or `ulimit -f` has no room for that many bytes.
  void require_room(uint64_t bytes) const;
  // On its disk; the largest number if the file system does not say.
  uint64_t free_bytes() const;
  void commit();
  // For an output in two files. Throws if another writer's commit came between the two.
  void commit_with(AtomicFile& companion);

 private:
  void sync() const;
  void replace_target();
  bool is_in_place() const;

  OutputRole role_;
  Path target_;
  std::unique_ptr<Claim> partial_;
  File file_;  // last, so that it is closed before the claim removes it
};

void write_whole_file(const Path& path, std::string_view bytes);

// An output's temporary files are "<name>.<tag>.partial": one for each writer, and a Claim of that writer's.
bool is_partial_name(std::string_view name);

// For the holder of the folder's lock. A stalled writer that wakes can then no longer commit.
void clear_all_partials(const Path& target);

}  // namespace shardvec
