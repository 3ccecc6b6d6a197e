#include "shardvec/corpora.hpp"

#include "api/analysing.hpp"
#include "job/corpus/pack_contents.hpp"

namespace shardvec::api {

std::vector<std::string> preview(const std::vector<std::string>& inputs, size_t sentences, const Settings& settings,
                                 const Monitor& monitor) {
  return for_caller(
      [&] { return preview_files(inputs, with_settings<PackSettings>(settings), sentences, hooks_for(monitor)); });
}

Forms check_words(const Path& corpus, std::span<const std::string> words, const Settings& settings,
                  const Monitor& monitor) {
  return analyse<CheckSettings>(settings, monitor, {}, [&](const auto& chosen, const Hooks& hooks) {
    const Pack pack(corpus);
    const ListCoverage found = check_word_list(pack, words, "the list", chosen.min_count, hooks);
    Json json = found.json();
    json["phrases"] = count_missing_phrases(pack, found, chosen.threads, hooks);
    return forms_of({json["words"], {"word", "token", "count", "rank", "status"}}, json);
  });
}

struct SentenceReader::State {
  explicit State(const Path& path) : pack(path) {}

  Pack pack;
  Vocabulary words = pack.vocabulary();
  BlockReader reader{pack};
  size_t block = 0;
  std::vector<std::string> sentence;  // which may go on in the next block
};

SentenceReader::SentenceReader(const Path& corpus)
    : state_(for_caller([&] { return std::make_shared<State>(corpus); })) {}

std::vector<std::vector<std::string>> SentenceReader::next() {
  auto& [pack, words, reader, block, sentence] = *state_;
  std::vector<std::vector<std::string>> sentences;
  while (sentences.empty() && block < pack.blocks().size()) {
    for (const Symbol symbol : reader.read(block++)) {
      if (symbol >= kFirstWord) {
        sentence.emplace_back(words.word(symbol - kFirstWord));
      } else if (!sentence.empty()) {
        sentences.push_back(std::exchange(sentence, {}));
      }
    }
  }
  return sentences;
}

}  // namespace shardvec::api
