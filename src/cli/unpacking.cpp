#include "cli/unpacking.hpp"

namespace shardvec::cli {

void unpack(const Pack& pack, bool mark_documents, const std::function<void(std::string_view)>& write) {
  const Vocabulary vocabulary = pack.vocabulary();
  BlockReader reader(pack);
  std::string text;
  bool in_sentence = false;
  for (size_t block = 0; block < pack.blocks().size(); ++block) {
    text.clear();
    for (const Symbol symbol : reader.read(block)) {
      if (symbol >= kFirstWord) {
        if (in_sentence) text += ' ';
        text += vocabulary.word(symbol - kFirstWord);
      } else {
        text += symbol == kEndOfDocument && mark_documents ? "\n\n" : "\n";
      }
      in_sentence = symbol >= kFirstWord;
    }
    write(text);
  }
}

}  // namespace shardvec::cli
