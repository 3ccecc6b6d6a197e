// Packs documents that a caller pushes in batches, within the same limit on memory as files.
// One thread calls it at a time, and progress is reported on that thread alone.
#pragma once

#include <memory>

#include "corpus_tools/pack_text.hpp"

namespace shardvec {

class DocumentPacker {
 public:
  // The output must be empty and outlive the packer. Nothing is written to it before finish().
  DocumentPacker(const File& output, PackSettings settings, ProgressCallback progress);
  ~DocumentPacker();

  // For each document, a value for each kept field, and then for each field of the conditions. It may be empty if
  // there are none. Both calls return how many documents met the conditions.
  using FieldRows = std::span<const std::vector<std::string>>;

  // Each text is a document, read like the text field of a JSON record.
  size_t add_texts(std::span<const std::string> texts, FieldRows fields = {});
  // Each list is a document of one sentence, whose tokens are kept as they are, spaces included. A token that is empty
  // or too long, or holds a line end or a zero byte, is dropped and counted.
  size_t add_sentences(std::span<const std::vector<std::string>> sentences, FieldRows fields = {});
  // Throws if there was no token. After it, or after any call has thrown, every call throws a UsageError.
  PackAccount finish();

 private:
  class State;
  std::unique_ptr<State> take_state();

  std::unique_ptr<State> state_;
};

}  // namespace shardvec
