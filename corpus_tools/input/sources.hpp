// Walks one input file, or one member of it, through the archives inside, in a fixed order.
#pragma once

#include <optional>

#include "corpus_tools/input/input_files.hpp"
#include "text/input/archive.hpp"

namespace shardvec {

struct Source {
  StreamPointer stream;  // decompressed
  std::string path;      // of the file, or of the member within its archive
  bool was_named;        // by the user, rather than found in a folder or an archive
};

class Sources {
 public:
  Sources(const InputFile& file, std::shared_ptr<InputMeter> meter, PathFilter& filter, Notes& notes);
  // Only the member that the file's archive is at.
  Sources(const InputFile& file, Archive& archive, PathFilter& filter, Notes& notes);

  // Moves to the next file or member, or returns false at the end. The last source must have been destroyed.
  bool find_next();
  // About what it will take to decode, with the archives around it.
  uint64_t memory() const { return found_.memory; }
  // Nothing if it is left out, or is an archive, whose members then come next.
  std::optional<Source> open_found();

 private:
  struct Candidate {
    Source source = {};
    bool is_included = false;
    uint64_t memory = 0;
  };

  struct OpenArchive {
    std::unique_ptr<Archive> archive;
    bool is_included_whole;
    uint64_t memory;
  };

  bool take_member(Archive& archive, bool is_included_whole, uint64_t memory);
  // Returns whether it is an archive.
  bool decompress_found();

  const InputFile& file_;
  std::shared_ptr<InputMeter> meter_;
  Archive* outermost_ = nullptr;
  PathFilter& filter_;
  Notes& notes_;
  bool has_started_ = false;
  std::vector<OpenArchive> archives_;  // outermost first
  Candidate found_;
};

}  // namespace shardvec
