// bzip2 and xz decode far more slowly than text is tokenized, so a folder of small such files would keep one thread
// busy and the rest idle. This decodes the next few on threads of their own.
#pragma once

#include <deque>
#include <future>

#include "corpus_tools/input/stream.hpp"

namespace shardvec {

class ReadAhead {
 public:
  static constexpr uint64_t kMaxFileBytes = 1 << 20;

  size_t size() const { return decoded_.size(); }
  // Files are taken in the order in which they are added. Only a small regular file is worth it, or safe to read twice.
  void add(const Path& path, bool is_small_file);
  // Null if the file must be read in the ordinary way, which is also how any fault in it gets reported.
  StreamPointer take();

 private:
  std::deque<std::future<StreamPointer>> decoded_;
};

}  // namespace shardvec
