// The terminal: results on standard output, logs and progress on standard error.
#pragma once

#include "core/hooks.hpp"
#include "core/json_fwd.hpp"

namespace shardvec::cli {

void set_log_level(Level lowest);
void log_text(Level level, std::string_view text);

template <class... Arguments>
void log(Level level, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  log_text(level, fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Notices are logged. Progress is a bar with rate and time left on a terminal, and elsewhere a line every so often.
Hooks terminal();

// Buffered, and checked. A command that prompts flushes before it reads; main flushes at the end.
void print(std::string_view text);
void print_json(const Json& value);
void flush_output();

}  // namespace shardvec::cli
