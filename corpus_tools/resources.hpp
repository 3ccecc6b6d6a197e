// How --memory is shared out.
#pragma once

#include "corpus_tools/pack_settings.hpp"
#include "files/file.hpp"

namespace shardvec {

struct Resources {
  // Throws if the memory is too little to work in.
  explicit Resources(const PackSettings& settings);

  unsigned threads;  // fewer than asked for if their buffers would crowd out the table
  uint64_t scratch_bytes;
  uint64_t table_bytes;    // for whichever table the stage needs: of words, of sentences or of pairs
  uint64_t decoder_bytes;  // for reading several compressed files at once
  Path temp_dir;
};

}  // namespace shardvec
