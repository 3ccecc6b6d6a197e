// From bytes to UTF-8 with \n line ends.
#pragma once

#include "corpus_tools/input/stream.hpp"

namespace shardvec {

// Throws a UsageError if ICU does not know the name.
void check_encoding(const std::string& encoding);

// Drops a byte order mark, which also overrules `encoding`. UTF-8 passes through unchecked, so that threads can share
// the checking; any other encoding must be valid.
StreamPointer decode(StreamPointer stream, const std::string& encoding);

// CRLF and CR become \n.
StreamPointer unify_line_ends(StreamPointer stream);

char32_t from_windows_1252(uint8_t byte);

struct Repairs {
  uint64_t count = 0;
  size_t first_offset = 0;
};

// Reads each byte that is not UTF-8 as Windows-1252: the likeliest truth, and distinct words stay distinct.
Repairs repair_utf8(std::string& text);

// The bytes of the UTF-8 character that starts the text, or 0 if it is malformed.
size_t character_size(std::string_view text);
void append_utf8(std::string& text, char32_t code_point);

}  // namespace shardvec
