// Scratch files and small packs for tests.
#pragma once

#include <string>
#include <vector>

#include "corpus/pack.hpp"

namespace shardvec::test {

// Removed with all it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / name; }
  // Creates any folders in the name.
  Path write(std::string_view name, std::string_view bytes) const;

 private:
  Path path_;
};

// Packs words split on spaces, with each line a document and " | " between its sentences.
Path write_pack(const Path& path, std::string_view text, unsigned threads = 1);
// The inverse of write_pack.
std::string pack_text(const Pack& pack, IoMode mode = IoMode::mmap);

// Lines of words "w0", "w1"... whose frequencies fall off roughly by Zipf's law.
std::string zipf_text(uint64_t seed, size_t lines, size_t words_per_line, uint32_t distinct);

}  // namespace shardvec::test
