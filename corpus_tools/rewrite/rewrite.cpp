#include "corpus_tools/rewrite/rewrite.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "corpus_tools/tokenizer.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

std::vector<uint64_t> count_edited(const Pack& pack, const Edit& edit, unsigned threads,
                                   const ProgressCallback& progress) {
  std::vector<uint64_t> counts(kFirstWord + pack.totals().words + edit.new_words().size());
  BlockScanner scanner(pack, threads);
  std::vector<std::vector<Symbol>> blocks(scanner.batch_size());
  scanner.scan(
      "counting", progress, [&](size_t block, size_t slot) { edit.apply(block, scanner, blocks[slot]); },
      [&](size_t slots) {
        for (const std::vector<Symbol>& block : std::span(blocks).first(slots)) {
          for (const Symbol symbol : block) ++counts[symbol];
        }
        return true;
      });
  return counts;
}

// So that packs of different rules do not give one word two spellings. A word that would be lost stays as it is.
std::optional<std::string> newer_spelling(std::string_view word, const TokenizerSettings& tokenizer) {
  if (std::ranges::all_of(word, [](char letter) { return static_cast<uint8_t>(letter) < 0x80; })) return std::nullopt;
  std::string spelling = respell(word, tokenizer);
  if (spelling == word || spelling.empty() || spelling.size() > kMaxWordBytes) return std::nullopt;
  return spelling;
}

// The counter takes a pack's vocabulary as a chunk of text, so playing that chunk back gives each word's new symbol.
void add_vocabulary(const Pack& pack, uint64_t chunk, const Rewrite& rewrite, unsigned threads, WordCounter& counter,
                    Notes& notes, const ProgressCallback& progress) {
  const Edit* const edit = rewrite.edit;
  const TokenizerSettings& tokenizer = rewrite.recipe.tokenizer;
  const bool is_older = Recipe::parse(pack.recipe()).tokenizer.rules < tokenizer.rules;
  const std::vector<uint64_t> edited =
      edit != nullptr ? count_edited(pack, *edit, threads, progress) : std::vector<uint64_t>();
  Vocabulary batch;
  const auto flush = [&] {
    const uint32_t size = batch.size();
    batch.add(std::string(kTokenPadding, ' '));
    std::vector<std::string_view> words;
    for (uint32_t row = 0; row < size; ++row) words.push_back(batch.word(row));
    counter.add(0, chunk, words, batch.counts().first(size));
    batch = {};
  };
  size_t symbol = kFirstWord;
  const auto add = [&](std::string_view word, uint64_t count) {
    // The table relies on this, and another program may have written the pack.
    if (std::ranges::any_of(word, is_blank)) fail_damaged(pack.name(), "a word holds a space or a control character");
    const std::optional<std::string> newer = is_older ? newer_spelling(word, tokenizer) : std::nullopt;
    if (newer) notes.add(Note::respelt_word, 1, [&] { return fmt::format("'{}' in {}", word, pack.name()); });
    batch.add(newer ? *newer : word, edit != nullptr ? edited[symbol++] : count);
    if (batch.size() == WordTable::kMaxBatch) flush();
    return true;
  };
  pack.for_each_word(add);
  for (uint32_t row = 0; edit != nullptr && row < edit->new_words().size(); ++row) add(edit->new_words().word(row), 0);
  flush();
  counter.close_chunk(0);
}

std::vector<Symbol> take_new_symbols(WordCounter& counter, uint64_t chunk, size_t& piece) {
  std::vector<Symbol> new_symbols = {kEndOfSentence, kEndOfDocument};
  std::vector<Symbol> part;
  for (; piece < counter.pieces().size() && counter.pieces()[piece].chunk == chunk; ++piece) {
    counter.prepare(piece, 1);
    counter.read(piece, part);
    new_symbols.insert(new_symbols.end(), part.begin(), part.end());
  }
  return new_symbols;
}

}  // namespace

BlockScanner::BlockScanner(const Pack& pack, unsigned threads) : pack_(pack), readers_(threads) {}

std::span<const Symbol> BlockScanner::read(size_t block) {
  std::optional<BlockReader>& reader = readers_[thread_number() % readers_.size()];
  if (!reader) reader.emplace(pack_, IoMode::read);
  return reader->read(block);
}

void BlockScanner::scan(std::string_view stage, const ProgressCallback& progress,
                        const std::function<void(size_t, size_t)>& work, const std::function<bool(size_t)>& gather) {
  uint64_t tokens = 0;
  for (size_t begin = 0; begin < pack_.blocks().size(); begin += batch_size()) {
    const size_t slots = std::min(batch_size(), pack_.blocks().size() - begin);
    parallel_for(slots, static_cast<unsigned>(readers_.size()), [&](size_t slot) { work(begin + slot, slot); });
    if (!gather(slots)) return;
    for (const BlockInfo& block : pack_.blocks().subspan(begin, slots)) tokens += block.tokens;
    if (progress) progress({stage, "tokens", tokens, pack_.totals().tokens});
  }
}

Rewrite Rewrite::of(const Pack& pack, const Edit& edit) {
  const auto borrow = [&pack](size_t) { return std::shared_ptr<const Pack>(&pack, [](const Pack*) {}); };
  return {pack.name(), 1, borrow, &edit, Recipe::parse(pack.recipe()), 1};
}

void write_pack(const Rewrite& rewrite, const File& output, const Resources& resources, PackAccount& account,
                Notes& notes, const ProgressCallback& progress) {
  WordCounter counter(resources);
  std::vector<uint64_t> checksums;
  for (size_t index = 0; index < rewrite.packs; ++index) {
    const std::shared_ptr<const Pack> pack = rewrite.open(index);
    checksums.push_back(pack->totals().checksum);
    add_vocabulary(*pack, index, rewrite, resources.threads, counter, notes, progress);
  }
  SymbolOutput symbols(output, rewrite.recipe, rewrite.min_count, counter, resources.threads, rewrite.name, notes,
                       progress);
  size_t piece = 0;
  for (size_t index = 0; index < rewrite.packs; ++index) {
    const std::shared_ptr<const Pack> pack = rewrite.open(index);
    if (pack->totals().checksum != checksums[index])
      fail("{}: the pack was replaced while in use; run again", pack->name());
    const std::vector<Symbol> new_symbols = take_new_symbols(counter, index, piece);
    BlockScanner scanner(*pack, resources.threads);
    const auto make_piece = [&](size_t block, std::vector<Symbol>& buffer) {
      if (rewrite.edit != nullptr) {
        rewrite.edit->apply(block, scanner, buffer);
      } else {
        const std::span<const Symbol> old = scanner.read(block);
        buffer.assign(old.begin(), old.end());
      }
      for (Symbol& symbol : buffer) symbol = new_symbols[symbol];
    };
    for (size_t begin = 0; begin < pack->blocks().size(); begin += symbols.batch_size()) {
      symbols.append(begin, std::min(begin + symbols.batch_size(), pack->blocks().size()), make_piece);
    }
  }
  symbols.finish(account);
}

}  // namespace shardvec
