// How long work reaches whoever asked for it. The library never prints.
#pragma once

#include <fmt/core.h>

#include "core/progress.hpp"

namespace shardvec {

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
