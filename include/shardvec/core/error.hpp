// How the library fails: it throws, and never prints or exits. A message names the file, the cause and the remedy.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace shardvec {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The request is wrong whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Whoever read our output has stopped reading, as `head` does.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

template <class Kind = Error, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Kind(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Throws "<name>: cannot <action>: <errno in words>", with a remedy for the usual causes.
[[noreturn]] void fail_system(std::string_view name, std::string_view action, int error_number);

}  // namespace shardvec
