// A pack's kept fields, for people to read.
#pragma once

#include "job/corpus/pack_contents.hpp"

namespace shardvec {

// For each field: its kind, its blanks, its range or its commonest values. Memory does not grow with the pack.
Json summarize_fields(const Pack& pack);

// CSV, with a row for each record: its number, its fields, and its text with a sentence a line.
void unpack_with_fields(const Pack& pack, const WriteText& write);

}  // namespace shardvec
