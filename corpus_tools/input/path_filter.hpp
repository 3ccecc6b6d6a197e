// Which of the files found in folders and archives are read, by --include and --exclude.
#pragma once

#include "corpus_tools/notes.hpp"

namespace shardvec {

// Threads may share it.
// A glob picks a file if it matches the path, or a folder on the way, whole or from any slash on. The first `named`
// bytes of a path are those the user typed, and the folders in them do not count.
class PathFilter {
 public:
  explicit PathFilter(const ReadSettings& settings);

  bool includes(const std::string& path, size_t named = 0);
  bool excludes(const std::string& path, size_t named = 0);
  // Once, after the last file: a glob that matched nothing is probably mistyped.
  void note_unused(Notes& notes);

 private:
  struct Glob {
    std::string text;
    bool was_used = false;
  };

  static bool any_matches(std::vector<Glob>& globs, const std::string& path, size_t named);

  std::vector<Glob> include_;
  std::vector<Glob> exclude_;
};

}  // namespace shardvec
