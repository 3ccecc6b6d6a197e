// An output that appears whole or not at all. Open it before long work: that is when a bad path is found.
#pragma once

#include <memory>

#include "files/file.hpp"
#include "files/guard.hpp"

namespace shardvec {

class Claim;

// Bytes go to a temporary file of this writer's own, and those that killed writers left are cleared. A second writer
// is refused where locks work; elsewhere the last to commit wins. Descriptors, pipes and devices are written directly.
class AtomicFile {
 public:
  // One of shardvec's own files is replaced only by its own kind, which starts with that `magic`.
  explicit AtomicFile(const Path& path, std::string_view magic = {});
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
  // For an output in two files. Throws if another writer's commit came between the two.
  void commit_with(AtomicFile& companion);

 private:
  void sync() const;
  void replace_target();
  bool is_in_place() const;

  OutputRole role_;
  File file_;
  Path target_;
  std::unique_ptr<Claim> partial_;
};

void write_whole_file(const Path& path, std::string_view bytes);

}  // namespace shardvec
