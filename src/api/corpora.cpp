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
    Pack pack(corpus);
    select_documents(pack, chosen.documents.where, hooks);
    const ListCoverage found = check_word_list(pack, words, "the list", chosen.min_count, hooks);
    Json json = found.json();
    json["phrases"] = count_missing_phrases(pack, found, chosen.threads, hooks);
    return forms_of({json["words"], {"word", "token", "count", "rank", "status"}}, json);
  });
}

struct SentenceReader::State {
  State(const Path& path, std::span<const std::string> where, const Hooks& hooks) : pack(path) {
    select_documents(pack, where, hooks);
    words = pack.vocabulary();
    reader.emplace(pack);
  }

  Pack pack;
  Vocabulary words;
  std::optional<BlockReader> reader;
  size_t block = 0;
  std::vector<std::string> sentence;  // which may go on in the next block
};

SentenceReader::SentenceReader(const Path& corpus, const std::vector<std::string>& where, const Monitor& monitor)
    : state_(for_caller([&] { return std::make_shared<State>(corpus, where, hooks_for(monitor)); })) {}

std::vector<std::vector<std::string>> SentenceReader::next() {
  auto& [pack, words, reader, block, sentence] = *state_;
  std::vector<std::vector<std::string>> sentences;
  while (sentences.empty() && block < pack.blocks().size()) {
    for (const Symbol symbol : reader.value().read(block++)) {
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
