// How news of long work leaves the library.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace shardvec {

struct Progress {
  std::string_view stage;  // "training"
  std::string_view unit;   // "words"
  uint64_t done = 0;
  uint64_t total = 0;  // 0 if unknown
  std::optional<double> loss = std::nullopt;
};

// Called by one thread at a time, and perhaps often. May be empty.
using ProgressCallback = std::function<void(const Progress&)>;

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace shardvec
