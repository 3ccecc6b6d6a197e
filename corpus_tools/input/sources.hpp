// Walks one input file, or one member of it, through the archives inside, in a fixed order.
#pragma once

#include <optional>

#include "corpus_tools/input/input_files.hpp"
#include "text/input/archive.hpp"

namespace shardvec {

struct Source {
  StreamPointer stream = {};  // decompressed, once it has been opened
  std::string path = {};      // of the file, or of the member within its archive
  bool was_named = false;     // by the user, rather than found in a folder or an archive
  bool is_included = false;
  uint64_t memory = 0;
};

// An archive that is open at some member.
struct ArchiveCursor {
  std::unique_ptr<Archive> archive;
  uint64_t members_passed = 0;
};

// A file, or one member of an archive that several threads read.
struct Part {
  const InputFile* file;
  std::shared_ptr<InputMeter> meter;
  DecoderPool* pool;
  std::optional<uint64_t> member = std::nullopt;
  ArchiveCursor cursor = {};  // before that member, or not yet open

  // Whether the cursor has yet to reach the member.
  bool is_ahead() const { return cursor.members_passed <= member; }
};

class Sources {
 public:
  Sources(Part part, PathFilter& filter, Notes& notes) : part_(std::move(part)), filter_(filter), notes_(notes) {}

  Part& part() { return part_; }
  // Moves to the next file or member, or returns false at the end. The last source must have been destroyed.
  bool find_next();
  // About what it will take to decode, with the archives around it.
  uint64_t memory() const { return found_.memory; }
  // Nothing if it is left out, or is an archive, whose members then come next.
  std::optional<Source> open_found();

 private:
  struct OpenArchive {
    std::unique_ptr<Archive> archive;
    bool is_included_whole;
    uint64_t memory;
  };

  bool take_member(Archive& archive, bool is_included_whole, uint64_t memory);

  Part part_;
  PathFilter& filter_;
  Notes& notes_;
  bool has_started_ = false;
  std::vector<OpenArchive> archives_;  // outermost first
  Source found_;
};

}  // namespace shardvec
