// Text to pack, in one pass over the text.
#pragma once

#include <span>

#include "core/progress.hpp"
#include "corpus_tools/pack_settings.hpp"
#include "files/file.hpp"

namespace shardvec {

// One kind of thing that was skipped, dropped or repaired.
struct PackNote {
  std::string key;          // "malformed_records"
  std::string description;  // "malformed records skipped"
  uint64_t count = 0;
  std::string first;  // where it first happened; may be empty
  bool is_warning = false;
};

struct PackAccount {
  uint64_t files = 0;       // read as text, members of archives included
  uint64_t text_bytes = 0;  // after decompression
  uint64_t documents = 0;
  uint64_t sentences = 0;
  uint64_t tokens = 0;
  uint64_t words = 0;
  uint64_t spills = 0;  // times the table of words was full and was set aside
  double seconds = 0;
  std::vector<PackNote> notes;
};

// Inputs are files, folders, globs or "-". The output must be empty. Throws if the inputs hold no token.
PackAccount pack_text(std::span<const std::string> inputs, const File& output, const PackSettings& given,
                      const ProgressCallback& progress);

// The first sentences as they would be packed, with single spaces between tokens. Reads no more than it needs.
std::vector<std::string> preview_text(std::span<const std::string> inputs, const PackSettings& given, size_t sentences,
                                      std::vector<PackNote>& notes);

// The files that the inputs stand for, in the order in which they are read.
std::vector<std::string> list_input_files(std::span<const std::string> inputs, const ReadSettings& settings);

}  // namespace shardvec
