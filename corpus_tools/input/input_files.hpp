// The files that the inputs stand for, in a fixed order.
#pragma once

#include <set>

#include "corpus_tools/notes.hpp"
#include "files/guard.hpp"

namespace shardvec {

// Which of the files found in folders and archives are read, by --include and --exclude. Threads may share it.
// A glob picks a file if it matches the path, or a folder on the way, whole or from any slash on. The first `named`
// bytes of a path are those the user typed, and the folders in them do not count.
class PathFilter {
 public:
  explicit PathFilter(const ReadSettings& settings);

  bool includes(const std::string& path, size_t named = 0) {
    return include_.empty() || any_matches(include_, path, named);
  }
  bool excludes(const std::string& path, size_t named = 0) { return any_matches(exclude_, path, named); }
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

struct InputFile {
  std::string path;
  bool was_named;  // by the user, rather than found in a folder
  // One that --include leaves out is still opened, since it may be an archive with members that are wanted.
  bool is_included;
  bool can_reopen;  // unlike a pipe, or standard input
  uint64_t bytes;   // 0 for a pipe
};

class InputFiles {
 public:
  // Fails now if an input is missing. `output`, if given, is left out, though it may lie in an input folder.
  InputFiles(std::span<const std::string> inputs, const ReadSettings& settings, Notes& notes,
             const File* output = nullptr);

  const std::vector<InputFile>& files() const { return files_; }
  // 0 if a pipe makes it unknown.
  uint64_t total_bytes() const { return has_pipe_ ? 0 : total_bytes_; }
  // To apply to the members of archives too.
  PathFilter& filter() { return filter_; }

 private:
  void add_input(const std::string& input);
  void add_folder(const Path& folder, size_t named, std::vector<Path> ancestors);
  void add_file(const Path& path, bool was_named, bool is_included);
  void note_excluded(const std::string& name);

  PathFilter filter_;
  Notes& notes_;
  std::optional<FileId> output_;
  std::vector<InputFile> files_;
  std::set<FileId> inodes_;
  uint64_t total_bytes_ = 0;
  bool has_pipe_ = false;
};

}  // namespace shardvec
