// The files that the inputs stand for, in a fixed order.
#pragma once

#include <set>

#include "corpus_tools/input/path_filter.hpp"

namespace shardvec {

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
  std::vector<std::string> paths() const;
  // 0 if a pipe makes it unknown.
  uint64_t total_bytes() const { return has_pipe_ ? 0 : total_bytes_; }
  // To apply to the members of archives too.
  PathFilter& filter() { return filter_; }

 private:
  void add_input(const std::string& input);
  void add_path(const Path& path, size_t named);
  void add_folder(const Path& folder, size_t named, std::vector<Path>& ancestors);
  void add_file(const Path& path, bool was_named, bool is_included);
  void note_excluded(const std::string& name);

  PathFilter filter_;
  Notes& notes_;
  const File* output_;
  std::vector<InputFile> files_;
  std::set<std::pair<uint64_t, uint64_t>> inodes_;
  uint64_t total_bytes_ = 0;
  bool has_pipe_ = false;
};

}  // namespace shardvec
