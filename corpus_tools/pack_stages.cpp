#include "corpus_tools/pack_stages.hpp"

#include "corpus_tools/rewrite/dedup.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "text/strings.hpp"
#include "text/text_files.hpp"

namespace shardvec {
namespace {

void add_abbreviations(std::span<const std::string> entries, std::string_view source, std::set<std::string>& words) {
  for (std::string_view entry : entries) {
    const std::string_view text = trim(entry.substr(0, entry.find('#')));
    const std::vector<std::string> found = abbreviated_words(text);
    words.insert(found.begin(), found.end());
    if (found.empty() && !split_into_words(text, {}).empty()) {
      fail("{}: '{:.60}' is several words with no full stop; write one abbreviation a line", source, entry);
    }
  }
}

}  // namespace

PackSettings prepare_tokenizer(PackSettings settings, Notes& notes) {
  TokenizerSettings& tokenizer = settings.tokenizer;
  const std::string& file = tokenizer.abbreviations_file;
  if (tokenizer.kind == TokenizerKind::whitespace) {
    if (tokenizer.numbers != Treatment::keep || tokenizer.urls != Treatment::keep)
      fail<UsageError>("⟦numbers⟧ and ⟦urls⟧ need ⟦tokenizer⟧ words; `whitespace` keeps every token as it is");
    if (!tokenizer.language.empty() || !file.empty() || !tokenizer.abbreviations.empty())
      fail<UsageError>(
          "⟦language⟧ and ⟦abbreviations⟧ need ⟦tokenizer⟧ words; `whitespace` takes a line as a sentence");
  }
  std::set<std::string> words;
  if (!file.empty()) add_abbreviations(split_lines(read_text_file(file)), file, words);
  if (!file.empty() && words.empty()) fail("{}: the list is empty; write one abbreviation a line", file);
  add_abbreviations(tokenizer.abbreviations, "⟦abbreviations⟧", words);
  tokenizer.abbreviations.assign(words.begin(), words.end());
  if (tokenizer.language.empty()) return settings;
  tokenizer.language = language_code(tokenizer.language);
  if (words.empty() && abbreviations_of_language(tokenizer.language).empty())
    notes.add(Note::unlisted_language, 1, [&] { return tokenizer.language; });
  return settings;
}

void write_counted(std::unique_ptr<WordCounter> counter, const std::string& name, const Origin& origin,
                   const File& output, const PackSettings& settings, PackAccount& account, Notes& notes,
                   const ProgressCallback& progress) {
  const auto write_all_sentences = [&](const File& file, uint64_t min_count) {
    SymbolOutput symbols(file, Recipe::of(settings.tokenizer, min_count, origin), min_count, *counter,
                         Resources(settings).threads, name, notes, progress);
    for (size_t begin = 0, end = 0; begin < counter->pieces().size(); begin = end) {
      end = counter->prepare(begin, symbols.batch_size());
      symbols.append(begin, end, [&](size_t piece, std::vector<Symbol>& buffer) { counter->read(piece, buffer); });
    }
    symbols.finish(account);
  };
  if (settings.dedup) {
    File whole = File::temporary(temp_dir_of(settings));
    write_all_sentences(whole, 1);
    counter.reset();  // to make room for the table of sentences
    write_without_repeats(Pack(std::move(whole)), name, output, settings, account, notes, progress);
  } else {
    write_all_sentences(output, settings.min_count);
  }
  account.notes = notes.list();
}

}  // namespace shardvec
