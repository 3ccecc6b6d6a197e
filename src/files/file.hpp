// An open file whose every read and write is checked. Positioned reads and writes may come from many threads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace shardvec {

using Path = std::filesystem::path;

class File {
 public:
  File() = default;
  // Takes ownership of the descriptor. The name is for messages.
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  // The same for what a system call has just returned. Throws that it cannot do the `action`, if that failed.
  static File opened(int descriptor, std::string_view name, std::string_view action);
  // "-" is standard input. A folder is refused.
  static File open(const Path& path);
  // For reading and writing. What it holds stays.
  static File open_or_create(const Path& path);
  // Has no name in `folder`, so it vanishes however the process ends.
  static File temporary(const Path& folder);

  // The same open file, under another name in messages.
  File duplicate(std::string name) const;

  // Fills the buffer unless the file ends first, and returns the bytes read.
  size_t read(std::span<char> buffer) const;
  // Throws if the file ends first.
  void read_at(uint64_t offset, std::span<char> buffer) const;
  void write(std::string_view bytes) const;
  void write_at(uint64_t offset, std::string_view bytes) const;

  uint64_t size() const;
  bool is_regular() const;
  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

 private:
  int descriptor_ = -1;
  std::string name_;
};

// For messages: the path, or "standard input" for "-".
inline std::string input_name(const Path& path) { return path == "-" ? "standard input" : path.string(); }
std::string read_whole_file(const Path& path);

// A read-only mapping of a whole file, shared by all threads.
class MappedFile {
 public:
  explicit MappedFile(File file);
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
