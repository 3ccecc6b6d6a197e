// Walks the inputs, and the archives among them, in a fixed order.
#pragma once

#include <optional>
#include <set>

#include "corpus_tools/input/archive.hpp"
#include "corpus_tools/input/path_filter.hpp"
#include "corpus_tools/input/read_ahead.hpp"
#include "corpus_tools/notes.hpp"

namespace shardvec {

struct Source {
  StreamPointer stream;  // decompressed
  std::string path;      // of the file, or of the member within its archive
  bool was_named;        // by the user, rather than found in a folder or an archive
};

class Sources {
 public:
  // Fails now if an input is missing. `output`, if given, is never read, though it may lie in an input folder.
  Sources(std::span<const std::string> inputs, const ReadSettings& settings, Notes& notes, const File* output = nullptr,
          unsigned threads = 1);

  // The last source must have been destroyed.
  std::optional<Source> next();

  std::vector<std::string> paths() const;
  uint64_t bytes_read() const { return bytes_read_; }
  // 0 if a pipe makes it unknown.
  uint64_t total_bytes() const { return has_pipe_ ? 0 : total_bytes_; }

 private:
  struct Entry {
    std::string path;
    bool was_named;
    bool is_included;
    uint64_t bytes;  // 0 for a pipe
  };

  // One that --include leaves out is still opened, since it may be an archive with members that are wanted.
  struct Candidate {
    Source source;
    bool is_included;
  };

  struct OpenArchive {
    std::unique_ptr<Archive> archive;
    bool is_included_whole;
  };

  void add_input(const std::string& input);
  void add_path(const Path& path, size_t named);
  void add_folder(const Path& folder, size_t named, std::vector<Path>& ancestors);
  void add_file(const Path& path, bool was_named, bool is_included);
  void note_excluded(const std::string& name);
  std::optional<Candidate> next_member();
  std::optional<Candidate> next_file();
  // Returns whether it is an archive.
  bool decompress_candidate(Candidate& candidate);

  PathFilter filter_;
  Notes& notes_;
  const File* output_;
  unsigned threads_;
  ReadAhead read_ahead_;
  std::vector<Entry> files_;
  size_t next_file_ = 0;
  std::set<std::pair<uint64_t, uint64_t>> inodes_;
  std::vector<OpenArchive> archives_;  // outermost first
  uint64_t bytes_read_ = 0;
  uint64_t total_bytes_ = 0;
  bool has_pipe_ = false;
};

}  // namespace shardvec
