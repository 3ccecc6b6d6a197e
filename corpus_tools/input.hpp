// Files as users have them: compressed, in folders, in other encodings. "-" is standard input.
#pragma once

#include <memory>
#include <vector>

#include "core/byte_source.hpp"
#include "core/file.hpp"

namespace shardvec {

// Undoes gzip, zstd, bzip2, xz and lz4, told by content. Reading throws if the stream is truncated or damaged.
std::unique_ptr<ByteSource> open_decompressed(const Path& path);

// A small file as valid UTF-8 with \n line ends, whatever its byte order mark, line ends and compression.
std::string read_text_file(const Path& path);

// One entry a line, trimmed, in order, repeats included. Blank lines are left out.
std::vector<std::string> read_word_list(const Path& path);

}  // namespace shardvec
