// From bytes to UTF-8 with \n line ends.
#pragma once

#include "text/input/stream.hpp"

namespace shardvec {

// Throws a UsageError if ICU does not know the name.
void check_encoding(const std::string& encoding);
// By its byte order mark, which is dropped, or else by `encoding`, or else as UTF-8. Nothing is checked here, so that
// threads can share that work: what does not decode is left for blank_stray_bytes to find.
StreamPointer decode(StreamPointer stream, const std::string& encoding);
// CRLF and CR become \n.
StreamPointer unify_line_ends(StreamPointer stream);

struct StrayBytes {
  // For a message about the first of them, given what the user named.
  static std::string cause(std::string_view encoding);
  uint64_t count = 0;
  size_t first_offset = 0;
};
// Puts a space for each byte that is zero, or no part of a UTF-8 character.
StrayBytes blank_stray_bytes(std::span<char> text);

// The bytes of the UTF-8 character that starts the text, or 0 if it is malformed.
size_t character_size(std::string_view text);
void append_utf8(std::string& text, char32_t code_point);
char32_t from_windows_1252(char byte);
// Reads the backslash escapes of Python and JSON.
std::string unescaped(std::string_view text);

}  // namespace shardvec
