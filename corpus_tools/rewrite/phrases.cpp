#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/parallel.hpp"
#include "corpus_tools/pack_text.hpp"
#include "corpus_tools/rewrite/pair_table.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"
#include "corpus_tools/tokenizer.hpp"

namespace shardvec {
namespace {

double threshold_of(const PhraseSettings& settings) {
  return settings.threshold.value_or(settings.score == PhraseScore::npmi ? 0.5 : 100);
}

// The pairs in a range of 32-bit hashes.
struct Share {
  uint64_t begin;
  uint64_t size;
};

// Finds the pairs of neighbouring words that score above the threshold, from exact counts. One scan of the pack counts
// one share of them, and a share that turns out too large for the memory is divided again.
struct Finder {
  const Pack& pack;
  const Vocabulary& words;  // those of the pack that reach min_count
  const PhraseSettings& settings;
  const Resources& resources;
  BlockScanner scanner{pack, resources.threads};
  std::vector<std::pair<double, Pair>> found = {};

  // By falling score.
  std::vector<Pair> find(const ProgressCallback& progress) {
    std::vector<Share> shares = {{0, uint64_t{1} << 32}};
    while (!shares.empty()) {
      const Share share = shares.back();
      shares.pop_back();
      const size_t blocks_read = count(share, progress);
      if (blocks_read == 0) continue;
      if (share.size == 1)
        fail("{}: its pairs of words cannot be counted in so little memory; raise ⟦memory⟧", pack.name());
      // Distinct pairs grow more slowly than the text.
      const double estimate =
          std::pow(static_cast<double>(pack.blocks().size()) / static_cast<double>(blocks_read), 0.75);
      const uint64_t step = divide_up(share.size, 1 + static_cast<uint64_t>(estimate));
      for (uint64_t at = 0; at < share.size; at += step)
        shares.push_back({share.begin + at, std::min(step, share.size - at)});
    }
    std::ranges::sort(found);
    std::vector<Pair> pairs;
    for (const auto& [negated_score, pair] : found) pairs.push_back(pair);
    return pairs;
  }

  double score(Pair pair, uint64_t count) const {
    const auto together = static_cast<double>(count);
    const auto tokens = static_cast<double>(pack.totals().tokens);
    const double apart = static_cast<double>(words.count(first_of(pair) - kFirstWord)) *
                         static_cast<double>(words.count(second_of(pair) - kFirstWord));
    if (settings.score == PhraseScore::npmi) return std::log(together * tokens / apart) / std::log(tokens / together);
    return (together - static_cast<double>(settings.min_count)) * tokens / apart;
  }

  // Deals a block's pairs into one list for each table.
  void list_pairs(size_t block, Share share, std::span<std::vector<Pair>> lists) {
    for (std::vector<Pair>& list : lists) list.clear();
    Symbol previous = kEndOfSentence;
    if (block > 0 && is_unfinished(pack.blocks()[block - 1])) previous = scanner.read(block - 1).back();
    for (const Symbol symbol : scanner.read(block)) {
      const Symbol first = std::exchange(previous, symbol);
      if (first - kFirstWord >= words.size() || symbol - kFirstWord >= words.size()) continue;
      const uint64_t hash = mix_bits(~pair_of(first, symbol));
      if ((hash >> 32) - share.begin >= share.size) continue;
      lists[scale_bits(static_cast<uint32_t>(hash), resources.threads)].push_back(pair_of(first, symbol));
    }
  }

  // Returns 0, or if the tables overflowed, how many blocks had been read.
  size_t count(Share share, const ProgressCallback& progress) {
    const unsigned threads = resources.threads;
    std::vector<PairTable> tables(threads);
    std::vector<std::vector<Pair>> lists(scanner.batch_size() * threads);
    std::atomic<bool> overflowed = false;
    size_t blocks_read = 0;
    const auto add = [&](PairTable& table, std::span<const Pair> pairs) {
      constexpr size_t kAhead = 16;
      for (size_t at = 0; at < pairs.size(); ++at) {
        if (table.would_outgrow(resources.table_bytes / threads)) return overflowed.store(true);
        if (at + kAhead < pairs.size()) table.prefetch(pairs[at + kAhead]);
        ++table[pairs[at]];
      }
    };
    scanner.scan(
        "counting pairs", progress,
        [&](size_t block, size_t slot) { list_pairs(block, share, std::span(lists).subspan(slot * threads, threads)); },
        [&](size_t slots) {
          parallel_for(threads, threads, [&](size_t table) {
            for (size_t slot = 0; slot < slots; ++slot) add(tables[table], lists[slot * threads + table]);
          });
          blocks_read += slots;
          return !overflowed;
        });
    if (overflowed) return blocks_read;
    for (const PairTable& table : tables) keep_best(table);
    return 0;
  }

  void keep_best(const PairTable& table) {
    for (const auto& [pair, count] : table.slots()) {
      if (pair == 0 || count < settings.min_count) continue;
      if (const double value = score(pair, count); value > threshold_of(settings)) found.emplace_back(-value, pair);
    }
  }
};

constexpr size_t kMaxPhraseWords = 16;

// A trie whose nodes are symbols: a word, or a new symbol for each longer start of a phrase.
class JoinPhrases {
 public:
  JoinPhrases(const Pack& pack, const Vocabulary& words, Vocabulary& new_words)
      : pack_(pack),
        words_(words),
        new_words_(new_words),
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

 private:
  const Pack& pack_;
  const Vocabulary& words_;
  Vocabulary& new_words_;
  Symbol first_new_;
  std::vector<bool> starts_phrase_;
  PairTable children_;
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

}  // namespace

PhraseAccount join_phrases(const Pack& pack, const File& output, const PhraseSettings& settings,
                           const PackSettings& resources, const ProgressCallback& progress) {
  PackRun run = {output, pack.name(), resources, progress};
  const Vocabulary words = pack.vocabulary(settings.list ? 1 : settings.min_count);
  Rewrite rewrite = Rewrite::of(pack);
  JoinPhrases edit(pack, words, rewrite.new_words);
  rewrite.edit = std::bind_front(&JoinPhrases::join, &edit);
  PhraseAccount account;
  if (settings.list) {
    const WordIndex index(words);
    for (const std::string& entry : *settings.list) {
      const std::vector<Symbol> phrase = spell_entry(entry, rewrite.recipe.tokenizer, index);
      const auto added = phrase.size() >= 2 && phrase.size() <= kMaxPhraseWords ? edit.add(phrase) : std::nullopt;
      if (added) account.phrases.push_back(*added);
      if (!added) run.notes.add("unusable_phrases", 1, [&] { return fmt::format("'{}'", entry); });
    }
    const uint64_t list_checksum = checksum(fmt::format("{}", fmt::join(*settings.list, "\n")));
    rewrite.recipe.phrases.push_back("list " + checksum_text(list_checksum));
  } else {
    if (settings.score == PhraseScore::npmi && std::abs(threshold_of(settings)) > 1) {
      fail<UsageError>("⟦threshold⟧ is {}, but NPMI lies between -1 and 1", threshold_of(settings));
    }
    const std::vector<Pair> pairs = Finder{pack, words, settings, run.resources}.find(progress);
    for (const Pair pair : pairs) {
      if (auto added = edit.add(std::array{first_of(pair), second_of(pair)}))
        account.phrases.push_back(std::move(*added));
    }
    rewrite.recipe.phrases.push_back(fmt::format("{} > {}, min count {}",
                                                 settings.score == PhraseScore::npmi ? "npmi" : "word2phrase",
                                                 threshold_of(settings), settings.min_count));
  }
  edit.follow_long_sentences();
  write_pack(std::move(rewrite), output, run);
  account.tokens_before = pack.totals().tokens;
  account.pack = run.finish();
  return account;
}

}  // namespace shardvec
