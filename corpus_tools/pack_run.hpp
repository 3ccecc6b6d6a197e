// What the stages that make one pack have in common.
#pragma once

#include "corpus_tools/notes.hpp"

namespace shardvec {

// How --memory is shared out.
struct Resources {
  // Throws if the memory is too little to work in.
  explicit Resources(const PackSettings& settings);

  unsigned threads;  // fewer than asked for if their buffers would crowd out the table
  uint64_t scratch_bytes;
  uint64_t table_bytes;    // for whichever table the stage needs: of words, of sentences or of pairs
  uint64_t decoder_bytes;  // for reading several compressed files at once
  Path temp_dir;
};

struct PackRun {
  const File& output;
  std::string name;  // of the inputs, for messages
  PackSettings settings;
  ProgressCallback progress;
  Resources resources{settings};
  Stopwatch stopwatch = {};
  Notes notes = {};
  PackAccount account = {};

  // The account, with the notes and the time.
  PackAccount finish();
};

// "a.txt", or "a.txt and 3 more".
std::string name_inputs(std::span<const std::string> inputs);

}  // namespace shardvec
