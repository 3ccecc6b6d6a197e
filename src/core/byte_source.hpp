// Bytes read once, in order, by one thread. Readers of formats take this, and need not know of files or compression.
#pragma once

#include <span>
#include <string>

namespace shardvec {

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills the buffer unless the bytes end first, and returns how many were read.
  virtual size_t read(std::span<char> buffer) = 0;
  // For messages.
  virtual const std::string& name() const = 0;
};

}  // namespace shardvec
