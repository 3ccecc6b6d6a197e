#include "corpus_tools/phrases.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "corpus_tools/rewrite/collocations.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"
#include "corpus_tools/tokenizer.hpp"

namespace shardvec {
namespace {

constexpr size_t kMaxPhraseWords = 16;

// A trie whose nodes are symbols: a word, or a new symbol for each longer start of a phrase.
class JoinPhrases : public Edit {
 public:
  JoinPhrases(const Pack& pack, const Vocabulary& words)
      : pack_(pack),
        words_(words),
        first_new_(static_cast<Symbol>(kFirstWord + pack.totals().words)),
        starts_phrase_(first_new_),
        taken_early_(pack.blocks().size() + 1) {}

  // Returns the phrase with spaces, or nothing if it would be too long a word.
  std::optional<std::string> add(std::span<const Symbol> phrase) {
    std::vector<std::string_view> parts;
    for (const Symbol symbol : phrase) parts.push_back(words_.word(symbol - kFirstWord));
    std::string spaced = fmt::format("{}", fmt::join(parts, " "));
    if (spaced.size() > kMaxWordBytes) return std::nullopt;
    Symbol node = phrase[0];
    starts_phrase_[node] = true;
    for (size_t size = 2; size <= phrase.size(); ++size) {
      uint64_t& child = children_[pair_of(node, phrase[size - 1])];
      if (child == 0) {
        child = first_new_ + new_words_.size();
        new_words_.add(fmt::format("{}", fmt::join(std::span(parts).first(size), "_")));
        is_phrase_.push_back(false);
      }
      node = static_cast<Symbol>(child);
    }
    is_phrase_[node - first_new_] = true;
    return spaced;
  }

  // In a sentence longer than a block, where one block's joining starts depends on where the last one's stopped.
  void follow_long_sentences() {
    BlockScanner scanner(pack_, 1);
    std::vector<Symbol> symbols;
    for (size_t block = 0; block < pack_.blocks().size(); ++block) {
      if (is_unfinished(pack_.blocks()[block])) taken_early_[block + 1] = join(block, scanner, symbols);
    }
  }

  const Vocabulary& new_words() const override { return new_words_; }
  void apply(size_t block, BlockScanner& scanner, std::vector<Symbol>& symbols) const override {
    join(block, scanner, symbols);
  }

 private:
  // Returns how many symbols it took from the next block.
  size_t join(size_t block, BlockScanner& scanner, std::vector<Symbol>& symbols) const {
    const std::span<const Symbol> own = scanner.read(block);
    symbols.assign(own.begin(), own.end());
    if (is_unfinished(pack_.blocks()[block]) && block + 1 < pack_.blocks().size()) {
      const std::span<const Symbol> next = scanner.read(block + 1);
      symbols.insert(symbols.end(), next.begin(),
                     next.begin() + std::min<ptrdiff_t>(std::ssize(next), kMaxPhraseWords));
    }
    size_t size = 0;
    size_t at = taken_early_[block];
    while (at < own.size()) {
      Symbol longest = symbols[at++];
      uint64_t node = starts_phrase_[longest] ? longest : 0;
      for (size_t next = at; node != 0 && next < symbols.size(); ++next) {
        node = children_.find(pair_of(static_cast<Symbol>(node), symbols[next]));
        if (node == 0 || !is_phrase_[node - first_new_]) continue;
        longest = static_cast<Symbol>(node);
        at = next + 1;
      }
      symbols[size++] = longest;
    }
    symbols.resize(size);
    return at - own.size();
  }

  const Pack& pack_;
  const Vocabulary& words_;
  Symbol first_new_;
  std::vector<bool> starts_phrase_;
  PairTable children_;
  Vocabulary new_words_;
  std::vector<bool> is_phrase_;
  std::vector<size_t> taken_early_;  // for each block
};

// Empty if any word is not in the corpus.
std::vector<Symbol> spell_entry(std::string entry, const TokenizerSettings& tokenizer, const WordIndex& index) {
  if (entry.find_first_of(" \t") == std::string::npos) std::ranges::replace(entry, '_', ' ');
  std::vector<Symbol> phrase;
  for (const std::string& word : split_into_words(entry, tokenizer)) {
    const std::optional<uint32_t> row = index.find(word);
    if (!row) return {};
    phrase.push_back(kFirstWord + *row);
  }
  return phrase;
}

std::vector<std::string> add_listed(std::span<const std::string> list, const TokenizerSettings& tokenizer,
                                    const Vocabulary& words, JoinPhrases& edit, Notes& notes) {
  const WordIndex index(words);
  std::vector<std::string> phrases;
  for (const std::string& entry : list) {
    const std::vector<Symbol> phrase = spell_entry(entry, tokenizer, index);
    const auto added = phrase.size() >= 2 && phrase.size() <= kMaxPhraseWords ? edit.add(phrase) : std::nullopt;
    if (added) phrases.push_back(*added);
    if (!added) notes.add(Note::unusable_phrase, 1, [&] { return fmt::format("'{}'", entry); });
  }
  return phrases;
}

}  // namespace

PhraseAccount join_phrases(const Pack& pack, const File& output, const PhraseSettings& settings,
                           const PackSettings& resources, const ProgressCallback& progress) {
  const Stopwatch stopwatch;
  const Resources shares(resources);
  const Vocabulary words = pack.vocabulary(settings.list ? 1 : settings.min_count);
  JoinPhrases edit(pack, words);
  Rewrite rewrite = Rewrite::of(pack, edit);
  PhraseAccount account;
  Notes notes;
  if (settings.list) {
    account.phrases = add_listed(*settings.list, rewrite.recipe.tokenizer, words, edit, notes);
    const uint64_t list_checksum = checksum(fmt::format("{}", fmt::join(*settings.list, "\n")));
    rewrite.recipe.phrases.push_back("list " + checksum_text(list_checksum));
  } else {
    for (const Pair pair : find_collocations(pack, words, settings, shares, progress)) {
      if (auto added = edit.add(std::array{first_of(pair), second_of(pair)}))
        account.phrases.push_back(std::move(*added));
    }
    rewrite.recipe.phrases.push_back(fmt::format("{} > {}, min count {}",
                                                 settings.score == PhraseScore::npmi ? "npmi" : "word2phrase",
                                                 threshold_of(settings), settings.min_count));
  }
  edit.follow_long_sentences();
  write_pack(rewrite, output, shares, account.pack, notes, progress);
  account.tokens_before = pack.totals().tokens;
  account.pack.notes = notes.list();
  account.pack.seconds = stopwatch.seconds();
  return account;
}

}  // namespace shardvec
