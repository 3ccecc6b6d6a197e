// How the library fails: it throws, and never prints or exits. A message names the file, the cause and the remedy.
// It marks each setting that it names, as in ⟦min-count⟧, and a face spells those its own way.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "shardvec/errors.hpp"

namespace shardvec {

// Whoever read our output has stopped reading, as `head` does.
class ClosedPipe : public FileError {
 public:
  using FileError::FileError;
};

template <class Kind = Error, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Kind(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// `--min-count` for a command line, and `min_count` for a library's caller.
enum class Spelling { flag, key };
std::string spell_settings(std::string_view message, Spelling spelling, std::vector<std::string>* keys = nullptr);

// Throws a FileError, "<name>: cannot <action>: <errno in words>", with a remedy for the usual causes.
[[noreturn]] void fail_system(std::string_view name, std::string_view action, int error_number);

}  // namespace shardvec
