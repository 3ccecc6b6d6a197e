// How long work reaches whoever asked for it. The library never prints.
#pragma once

#include <fmt/core.h>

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

enum class Level { detail, info, warning, error };

// Either may be empty. To cancel the work, throw from `progress`.
struct Hooks {
  ProgressCallback progress = {};
  std::function<void(Level, std::string_view)> notify = {};

  template <class... Arguments>
  void say(Level level, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (notify) notify(level, fmt::format(format, std::forward<Arguments>(arguments)...));
  }
};

}  // namespace shardvec
