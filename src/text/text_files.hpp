// Files as users have them: compressed, in folders, in other encodings. "-" is standard input.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "files/file.hpp"
#include "settings/options.hpp"
#include "text/input/stream.hpp"

namespace shardvec {

struct ListEncoding {
  SHARDVEC_SETTING(std::string, encoding, "", "The encoding of the lists and tables, such as windows-1252 or gbk",
                   takes("NAME").default_is("UTF-8, or as a byte order mark says"));
};

// Picks files by their path within an archive or a folder.
using FileChoice = std::function<bool(std::string_view path)>;
// In any letter case, and before an ending such as .gz.
FileChoice ending_in(std::vector<std::string> endings);

// Undoes gzip, zstd, bzip2, xz and lz4, told by content. Reading throws if the stream is truncated or damaged.
// A zip or tar stands for its only file, hidden ones aside, or else for the only one that is `preferred`.
StreamPointer open_decompressed(const Path& path, const FileChoice& preferred = {});

// A README or a licence, which comes in an archive beside the data.
bool is_read_me(std::string_view path);
// Also what macOS adds to archives.
bool is_hidden(const Path& path);

// A small file as UTF-8 with \n line ends, whatever its line ends, compression and archive. `encoding` is the value of
// --encoding, where that applies to the file.
std::string read_text_file(const Path& path, const std::optional<std::string>& encoding = {},
                           const FileChoice& preferred = {});

struct NamedText {
  std::string name;  // for messages: "sets.zip(nouns/plural.txt)"
  std::string path;  // "nouns/plural.txt"
  std::string text;
};
// The same for each `wanted` file of a folder or an archive, hidden ones aside. Any other file stands for itself.
std::vector<NamedText> read_text_files(const Path& path, const std::string& encoding, const FileChoice& wanted);

}  // namespace shardvec
