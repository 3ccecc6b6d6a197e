// Files as users have them: compressed, in folders, in other encodings. "-" is standard input.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/byte_source.hpp"
#include "core/file.hpp"

namespace shardvec {

// Picks files by their path within an archive or a folder.
using FileChoice = std::function<bool(std::string_view path)>;
// In any letter case, and before an ending such as .gz.
FileChoice ending_in(std::vector<std::string> endings);

// Undoes gzip, zstd, bzip2, xz and lz4, told by content. Reading throws if the stream is truncated or damaged.
// A zip or tar stands for its only file, hidden ones aside, or else for the only one that is `preferred`.
std::unique_ptr<ByteSource> open_decompressed(const Path& path, const FileChoice& preferred = {});

// A small file as valid UTF-8 with \n line ends, whatever its byte order mark, line ends, compression and archive.
std::string read_text_file(const Path& path, const FileChoice& preferred = {});

struct NamedText {
  std::string name;  // for messages: "sets.zip(nouns/plural.txt)"
  std::string path;  // "nouns/plural.txt"
  std::string text;
};

// The same for each `wanted` file of a folder or an archive, hidden ones aside. Any other file stands for itself.
std::vector<NamedText> read_text_files(const Path& path, const FileChoice& wanted = {});

// One entry a line, trimmed, in order, repeats included. Blank lines are left out.
std::vector<std::string> read_word_list(const Path& path);

}  // namespace shardvec
