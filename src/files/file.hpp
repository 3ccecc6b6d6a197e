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

std::string read_whole_file(const Path& path);

}  // namespace shardvec
