#include "train/lexicon.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

void map_id(Lexicon& lexicon, uint32_t id, uint32_t row) {
  lexicon.row_of_rest.resize(id - lexicon.ranked, Lexicon::kNoRow);
  lexicon.row_of_rest.push_back(row);
}

[[noreturn]] void refuse_choice(const Pack& pack, const WordChoice& choice, uint32_t chosen) {
  const Vocabulary top = pack.vocabulary(1, 2);
  if (top.size() < 2) {
    fail(
        "{}: training needs two distinct words, and the corpus has {}; check the input, and any ⟦min-count⟧ it was "
        "packed with",
        pack.name(), top.size());
  }
  if (choice.max_words < 2)
    fail<UsageError>("⟦max-vocab⟧ is {}, but training needs two words; raise it", choice.max_words);
  fail("{}: {} reaches ⟦min-count⟧ {}, and training needs two; lower ⟦min-count⟧ to {} or less, or add text",
       pack.name(), chosen == 0 ? "no word" : "only one word", choice.min_count, format_count(top.count(1)));
}

}  // namespace

Lexicon choose_words(const Pack& pack, const WordChoice& choice) {
  const Vocabulary none;
  const Vocabulary& inherited = choice.inherit != nullptr ? *choice.inherit : none;
  const WordIndex keep(choice.keep != nullptr ? *choice.keep : none);
  const WordIndex inherit(inherited);
  std::vector<bool> in_corpus(inherited.size());

  Lexicon lexicon;
  uint32_t id = 0;
  pack.for_each_word([&](std::string_view word, uint64_t count) {
    const bool ranks = count >= choice.min_count && id < choice.max_words;
    const std::optional<uint32_t> inherited_row = inherit.find(word);
    if (inherited_row) in_corpus[*inherited_row] = true;
    if (ranks || inherited_row || keep.find(word)) {
      if (ranks) {
        ++lexicon.ranked;
      } else {
        map_id(lexicon, id, lexicon.words.size());
      }
      lexicon.words.add(word, count);
      lexicon.tokens += count;
    }
    ++id;
    return ranks || choice.keep != nullptr || choice.inherit != nullptr;
  });
  if (lexicon.words.size() < 2) refuse_choice(pack, choice, lexicon.words.size());
  for (uint32_t row = 0; row < inherited.size(); ++row) {
    if (!in_corpus[row] && inherit.find(inherited.word(row)) == row) lexicon.words.add(inherited.word(row), 0);
  }
  return lexicon;
}

Lexicon adopt_words(const Pack& pack, Vocabulary words, std::vector<double> kept_shares) {
  if (words.size() < 2) fail<UsageError>("training needs two words or more; lower ⟦min-count⟧, or add text");
  const auto is_share = [](double share) { return share >= 0 && share <= 1; };
  if (!kept_shares.empty() && (kept_shares.size() != words.size() || !std::ranges::all_of(kept_shares, is_share)))
    fail<UsageError>("the kept shares do not fit the {} words; give one from 0 to 1 for each", words.size());
  Lexicon lexicon;
  lexicon.kept_shares = std::move(kept_shares);
  lexicon.words = std::move(words);
  const WordIndex index(lexicon.words);
  uint32_t id = 0;
  pack.for_each_word([&](std::string_view word, uint64_t count) {
    if (const std::optional<uint32_t> row = index.find(word)) {
      map_id(lexicon, id, *row);
      lexicon.tokens += count;
    }
    ++id;
    return true;
  });
  if (lexicon.tokens == 0)
    fail("{}: the corpus has none of the vocabulary's words; check that they belong together", pack.name());
  return lexicon;
}

}  // namespace shardvec
