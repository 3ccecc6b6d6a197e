// A read-only mapping of a whole file, shared by all threads.
#pragma once

#include "files/file.hpp"

namespace shardvec {

class MappedFile {
 public:
  explicit MappedFile(File file);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }
  const File& file() const { return file_; }

  // Hints: start reading a range from disk; drop the file from this process's resident memory; drop it from the
  // page cache.
  void read_ahead(uint64_t offset, uint64_t size) const;
  void release() const;
  void evict() const;

 private:
  File file_;
  std::string_view bytes_;
};

// The name of the mapped file that holds the address, or null. Safe in a signal handler.
const char* mapped_file_name(const void* address) noexcept;

}  // namespace shardvec
