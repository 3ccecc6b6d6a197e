#include "corpus_tools/rewrite/rewrite.hpp"

#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "corpus_tools/tokenizer.hpp"
#include "text/spelling/word_splitter.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

std::vector<uint64_t> count_edited(const Pack& pack, const Rewrite& rewrite, const PackRun& run) {
  std::vector<uint64_t> counts(kFirstWord + pack.totals().words + rewrite.new_words.size());
  BlockScanner scanner(pack, run.resources.threads);
  std::vector<std::vector<Symbol>> blocks(scanner.batch_size());
  scanner.scan(
      "counting", run.progress, [&](size_t block, size_t slot) { rewrite.edit(block, scanner, blocks[slot]); },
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
  if (std::ranges::all_of(word, is_ascii)) return std::nullopt;
  std::string spelling = respell(word, tokenizer);
  if (spelling == word || spelling.empty() || spelling.size() > kMaxWordBytes) return std::nullopt;
  return spelling;
}

// The counter takes a pack's vocabulary as a chunk of text, so playing that chunk back gives each word's new symbol.
void add_vocabulary(const Pack& pack, uint64_t chunk, const Rewrite& rewrite, WordCounter& counter, PackRun& run) {
  const TokenizerSettings& tokenizer = rewrite.recipe.tokenizer;
  const bool is_older = Recipe::parse(pack.recipe()).tokenizer.rules < tokenizer.rules;
  const std::vector<uint64_t> edited = rewrite.edit ? count_edited(pack, rewrite, run) : std::vector<uint64_t>();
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
    if (newer) run.notes.add("respelt_words", 1, [&] { return fmt::format("'{}' in {}", word, pack.name()); });
    batch.add(newer ? *newer : word, rewrite.edit ? edited[symbol++] : count);
    if (batch.size() == WordTable::kMaxBatch) flush();
    return true;
  };
  pack.for_each_word(add);
  for (uint32_t row = 0; row < rewrite.new_words.size(); ++row) add(rewrite.new_words.word(row), 0);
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

// Passes on a pack's records, with the values under the new pack's fields.
class RecordCopier {
 public:
  RecordCopier(const Pack& pack, std::span<const std::string> fields, RecordWriter& writer)
      : reader_(pack), writer_(writer), values_(fields.size()) {
    for (const std::string& name : pack.fields()) places_.push_back(std::ranges::find(fields, name) - fields.begin());
  }

  // Up to the next document, which may have lost its words; or to the end.
  void copy_document(bool has_words) {
    while (reader_.next()) {
      for (size_t field = 0; field < places_.size(); ++field) values_.at(places_[field]) = reader_.values()[field];
      writer_.add(reader_.has_words() && has_words, values_);
      if (reader_.has_words()) return;
    }
  }

 private:
  RecordReader reader_;
  RecordWriter& writer_;
  std::vector<size_t> places_;
  std::vector<std::string_view> values_;
};

// What parts must have in common. Their versions of the rules may differ, since older words can be respelt.
std::string tokenizer_json(const Recipe& recipe, uint32_t rules) {
  Recipe tokenizer = {recipe.tokenizer, recipe.abbreviations};
  tokenizer.tokenizer.rules = rules;
  return tokenizer.json();
}

Recipe common_recipe(std::span<const std::string> parts, bool will_dedup, Notes& notes) {
  std::optional<Recipe> common;
  std::set<Path> seen;
  for (const std::string& part : parts) {
    const Recipe recipe = Recipe::parse(Pack(part).recipe());
    const bool is_first = !common;
    if (is_first) common = recipe;
    const uint32_t rules = std::max(common->tokenizer.rules, recipe.tokenizer.rules);
    if (tokenizer_json(recipe, rules) != tokenizer_json(*common, rules)) {
      fail("{} was tokenized as {}, but {} as {}; pack them with the same options", part,
           tokenizer_json(recipe, recipe.tokenizer.rules), parts[0], tokenizer_json(*common, common->tokenizer.rules));
    }
    if (recipe.tokenizer.rules != common->tokenizer.rules && rules > TokenizerSettings().rules) {
      fail(
          "{}: its tokenizer's rules differ from an earlier part's, and some are newer than this program; upgrade "
          "shardvec",
          part);
    }
    if (WordSplitter::elisions_in(recipe.tokenizer) != WordSplitter::elisions_in(common->tokenizer))
      fail("{}: only one of it and {} splits words such as l'eau; pack the older one again", part, parts[0]);
    if (parts.size() == 1) break;
    const auto name = [&] { return part; };
    if (!seen.insert(std::filesystem::canonical(part)).second)
      fail<UsageError>("{}: this part is given twice; give it once", part);
    if (recipe.min_count > 1) notes.add("pruned_parts", 1, name);
    if (recipe.dedup && !will_dedup) notes.add("deduplicated_parts", 1, name);
    if (!recipe.phrases.empty()) notes.add("phrased_parts", 1, name);
    common->min_count = std::max(common->min_count, recipe.min_count);
    common->dedup = false;
    common->tokenizer.rules = rules;
    if (is_first) common->origin = {};
    common->origin.add(recipe.origin);
    if (common->phrases.empty()) common->phrases = recipe.phrases;
  }
  if (!common) fail<UsageError>("there is no pack to merge");
  return *common;
}

}  // namespace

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

Rewrite Rewrite::of(const Pack& pack) {
  const auto borrow = [&pack](size_t) { return std::shared_ptr<const Pack>(&pack, [](const Pack*) {}); };
  return {1, borrow, Recipe::parse(pack.recipe())};
}

void write_pack(Rewrite rewrite, const File& output, PackRun& run) {
  rewrite.recipe.min_count = std::max(rewrite.recipe.min_count, rewrite.min_count);
  WordCounter counter(run.resources);
  std::vector<uint64_t> checksums;
  std::vector<std::string> fields;
  for (size_t index = 0; index < rewrite.packs; ++index) {
    const std::shared_ptr<const Pack> pack = rewrite.open(index);
    checksums.push_back(pack->totals().checksum);
    for (const std::string& name : pack->fields()) {
      if (std::ranges::count(fields, name) == 0) fields.push_back(name);
    }
    add_vocabulary(*pack, index, rewrite, counter, run);
  }
  SymbolOutput symbols(output, rewrite.recipe, rewrite.min_count, counter, run);
  RecordWriter records(fields, run.resources.temp_dir);
  size_t piece = 0;
  for (size_t index = 0; index < rewrite.packs; ++index) {
    const std::shared_ptr<const Pack> pack = rewrite.open(index);
    if (pack->totals().checksum != checksums[index])
      fail("{}: the pack was replaced while in use; run again", pack->name());
    const std::vector<Symbol> new_symbols = take_new_symbols(counter, index, piece);
    if (pack->fields().size() < fields.size()) run.notes.add("fieldless_parts", 1, [&] { return pack->name(); });
    RecordCopier copier(*pack, fields, records);
    BlockScanner scanner(*pack, run.resources.threads);
    const auto make_piece = [&](size_t block, std::vector<Symbol>& buffer) {
      if (rewrite.edit) {
        rewrite.edit(block, scanner, buffer);
      } else {
        const std::span<const Symbol> old = scanner.read(block);
        buffer.assign(old.begin(), old.end());
      }
      for (Symbol& symbol : buffer) symbol = new_symbols[symbol];
    };
    for (size_t begin = 0; begin < pack->blocks().size(); begin += symbols.batch_size()) {
      symbols.append(begin, std::min(begin + symbols.batch_size(), pack->blocks().size()), make_piece,
                     [&](std::span<const uint8_t> worded) {
                       for (const uint8_t has_words : worded) copier.copy_document(has_words != 0);
                     });
    }
    copier.copy_document(false);
  }
  symbols.finish(records);
}

PackAccount merge_packs(std::span<const std::string> parts, const File& output, const PackSettings& settings,
                        const ProgressCallback& progress) {
  PackRun run = {output, name_inputs(parts), settings, progress};
  const Rewrite rewrite = {.packs = parts.size(),
                           .open = [&](size_t part) { return std::make_shared<const Pack>(parts[part]); },
                           .recipe = common_recipe(parts, settings.dedup, run.notes),
                           .min_count = settings.dedup ? 1 : settings.min_count};
  if (settings.dedup) {
    File whole = parts.size() == 1 ? File::open(parts[0]) : File::temporary(run.resources.temp_dir);
    if (parts.size() > 1) write_pack(rewrite, whole, run);
    write_without_repeats(Pack(std::move(whole)), run);
  } else {
    write_pack(rewrite, output, run);
  }
  return run.finish();
}

}  // namespace shardvec
