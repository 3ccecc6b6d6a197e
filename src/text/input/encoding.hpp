// From bytes to UTF-8 with \n line ends, and from escapes to the characters that they stand for.
#pragma once

#include <string>
#include <string_view>

#include "text/input/stream.hpp"

namespace shardvec {

// Throws a UsageError if ICU does not know the name.
void check_encoding(const std::string& encoding);
// By its byte order mark, which is dropped, or else by `encoding`, or else as UTF-8. Nothing is checked here, so that
// threads can share that work: what does not decode is left for blank_stray_bytes to find.
StreamPointer decode(StreamPointer stream, const std::string& encoding);
// CRLF and CR become \n.
StreamPointer unify_line_ends(const StreamPointer& stream);
// The same in place. Returns the new size.
size_t unify_line_ends(std::span<char> buffer);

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
// Reads the backslash escapes of Python and JSON.
std::string unescaped(std::string_view text);

// For the HTML that extractors and scrapers leave behind, not for whole pages.
// Decodes numeric entities, and those of HTML 4.
std::string without_entities(std::string_view text);
// Drops the tags first, so that an escaped sign makes none. Line ends stay.
std::string without_markup(std::string_view text);

}  // namespace shardvec
