#include "corpus_tools/pack_stages.hpp"

#include "corpus_tools/rewrite/dedup.hpp"
#include "corpus_tools/symbol_output.hpp"

namespace shardvec {

void check_tokenizer(const TokenizerSettings& tokenizer) {
  const bool changes_tokens = tokenizer.numbers != Treatment::keep || tokenizer.urls != Treatment::keep;
  if (tokenizer.kind == TokenizerKind::whitespace && changes_tokens) {
    fail<UsageError>("--numbers and --urls need --tokenizer words; `whitespace` keeps every token as it is");
  }
}

void write_counted(std::unique_ptr<WordCounter> counter, const std::string& name, const File& output,
                   const PackSettings& settings, PackAccount& account, Notes& notes, const ProgressCallback& progress) {
  const auto write_all_sentences = [&](const File& file, uint64_t min_count) {
    SymbolOutput symbols(file, {settings.tokenizer, min_count}, min_count, *counter, Resources(settings).threads, name,
                         notes, progress);
    for (size_t begin = 0; begin < counter->pieces().size(); begin += symbols.batch_size()) {
      const size_t end = std::min(begin + symbols.batch_size(), counter->pieces().size());
      counter->prepare(begin, end);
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
