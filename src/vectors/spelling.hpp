// Words as each format of vector file can hold them.
#pragma once

#include "core/vocabulary.hpp"
#include "vectors/vector_format.hpp"

namespace shardvec {

struct Respelling {
  Vocabulary words;  // empty if the count is 0
  uint64_t count = 0;
};

// A byte that is not UTF-8 becomes \xNN, unless it `keeps_bytes`, as word2vec.c does.
// White space that the format cannot hold becomes _, or else \xNN, where that
// would give another of the words or leave no letter. Only npy, csv and projector hold spaces, and only inner ones.
Respelling respell_for_format(const Vocabulary& words, VectorFormat format, bool keeps_bytes = false);

// A word's line in the Embedding Projector's metadata.
std::string projector_label(std::string_view word);
// The words in the text of an array's word list, or of the Projector's metadata.
Vocabulary listed_words(std::string_view text, VectorFormat format);

}  // namespace shardvec
