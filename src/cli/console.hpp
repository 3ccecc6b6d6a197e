// The terminal: results on standard output, logs and progress on standard error.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "core/hooks.hpp"
#include "core/json_fwd.hpp"

namespace shardvec::cli {

void set_log_level(Level lowest);
void log_text(Level level, std::string_view text);

template <class... Arguments>
void log(Level level, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  log_text(level, fmt::format(format, std::forward<Arguments>(arguments)...));
}

// A bar with rate and time left on a terminal; elsewhere a log line every so often.
ProgressCallback show_progress();

// Progress and notices go to the terminal.
inline Hooks terminal() { return {show_progress(), log_text}; }

// Buffered, and checked. A command that prompts flushes before it reads; main flushes at the end.
void print(std::string_view text);
void print_json(const Json& value);
void flush_output();

bool input_is_terminal();

}  // namespace shardvec::cli
