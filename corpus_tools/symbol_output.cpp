#include "corpus_tools/symbol_output.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "corpus_tools/rewrite/rewrite.hpp"

namespace shardvec {
namespace {

[[noreturn]] void fail_empty(std::string_view inputs, const RankingTotals& totals, uint64_t min_count,
                             const Notes& notes) {
  if (totals.dropped_tokens > 0) {
    fail("{}: no word occurs {} times (the most is {}); lower ⟦min-count⟧", inputs, min_count, totals.highest_count);
  }
  std::string causes;
  for (const PackNote& note : notes.list()) causes += "\n  " + note.text();
  fail("{}: no words were found; check that the input is not empty, and how it is read{}", inputs, causes);
}

// Removes dropped words, and makes each run of ends one end. Most pieces need neither, which is quick to see.
void tidy(std::vector<Symbol>& symbols) {
  uint32_t untidy = !symbols.empty() && symbols[0] == kDropped ? 1 : 0;
  for (size_t at = 1; at < symbols.size(); ++at) {
    untidy |= static_cast<uint32_t>(symbols[at] == kDropped) |
              static_cast<uint32_t>((symbols[at] | symbols[at - 1]) < kFirstWord);
  }
  if (untidy == 0) return;
  size_t size = 0;
  for (const Symbol symbol : symbols) {
    if (symbol < kFirstWord && size > 0 && symbols[size - 1] < kFirstWord) {
      symbols[size - 1] = std::max(symbols[size - 1], symbol);
    } else {
      symbols[size] = symbol;
      size += symbol != kDropped ? 1 : 0;
    }
  }
  symbols.resize(size);
}

void find_worded(std::span<const Symbol> symbols, std::vector<uint8_t>& worded) {
  worded.clear();
  for (auto begin = symbols.begin();; ++begin) {
    const auto end = std::find(begin, symbols.end(), kEndOfDocument);
    worded.push_back(std::any_of(begin, end, [](Symbol symbol) { return symbol >= kFirstWord && symbol != kDropped; }));
    if (end == symbols.end()) return;
    begin = end;
  }
}

}  // namespace

SymbolOutput::SymbolOutput(const File& file, const Recipe& recipe, uint64_t min_count, WordCounter& counter,
                           PackRun& run)
    : writer_(file, recipe.json(), run.resources.threads),
      run_(run),
      totals_(counter.rank(min_count)),
      buffers_(size_t{run.resources.threads} * 4),
      worded_(buffers_.size()) {
  if (totals_.tokens == 0) fail_empty(run.name, totals_, min_count, run.notes);
  run.notes.add("rare_tokens", totals_.dropped_tokens);
  run.account.spills += counter.spills();
  counter.write_words(writer_);
}

void SymbolOutput::write_end(Symbol end) {
  joined_.emplace_back(end == kEndOfDocument ? &kEndOfDocument : &kEndOfSentence, 1);
  pending_end_.reset();
}

void SymbolOutput::join(std::span<const Symbol> symbols) {
  if (!symbols.empty() && symbols.front() < kFirstWord) {
    if (has_word_) pending_end_ = std::max(pending_end_.value_or(kEndOfSentence), symbols.front());
    symbols = symbols.subspan(1);
  }
  if (symbols.empty()) return;
  if (pending_end_) write_end(*pending_end_);
  if (symbols.back() < kFirstWord) {
    pending_end_ = symbols.back();
    symbols = symbols.first(symbols.size() - 1);
  }
  joined_.push_back(symbols);
  has_word_ = true;
}

void SymbolOutput::append(size_t begin, size_t end, const std::function<void(size_t, std::vector<Symbol>&)>& make_piece,
                          const DocumentEnds& end_documents) {
  parallel_for(end - begin, run_.resources.threads, [&](size_t index) {
    make_piece(begin + index, buffers_[index]);
    find_worded(buffers_[index], worded_[index]);
    tidy(buffers_[index]);
    tokens_ += std::ranges::count_if(buffers_[index], [](Symbol symbol) { return symbol >= kFirstWord; });
  });
  for (const std::vector<Symbol>& buffer : std::span(buffers_).first(end - begin)) join(buffer);
  for (const std::span<uint8_t> worded : std::span(worded_).first(end - begin)) {
    if (is_in_words_) worded.front() = 1;
    end_documents(worded.first(worded.size() - 1));
    is_in_words_ = worded.back() != 0;
  }
  writer_.append_all(std::exchange(joined_, {}));
  if (run_.progress) run_.progress({"writing", "tokens", tokens_, totals_.tokens});
}

void SymbolOutput::finish(RecordWriter& records) {
  write_end(kEndOfDocument);
  writer_.append_all(joined_);
  const PackTotals written = writer_.finish(&records);
  run_.account.documents = written.documents;
  run_.account.sentences = written.sentences;
  run_.account.tokens = written.tokens;
  run_.account.words = written.words;
}

void write_counted(std::unique_ptr<WordCounter> counter, RecordLogs& logs, const Origin& origin, PackRun& run) {
  const auto write_all_sentences = [&](const File& file, uint64_t min_count) {
    SymbolOutput symbols(file, Recipe::of(run.settings.tokenizer, min_count, origin), min_count, *counter, run);
    RecordWriter records(logs.fields(), run.resources.temp_dir);
    for (size_t begin = 0, end = 0; begin < counter->pieces().size(); begin = end) {
      end = counter->prepare(begin, symbols.batch_size());
      symbols.append(
          begin, end, [&](size_t piece, std::vector<Symbol>& buffer) { counter->read(piece, buffer); },
          [&](std::span<const uint8_t> worded) { logs.end_documents(worded, records); });
    }
    symbols.finish(records);
  };
  if (!run.settings.dedup) return write_all_sentences(run.output, run.settings.min_count);
  File whole = File::temporary(run.resources.temp_dir);
  write_all_sentences(whole, 1);
  counter.reset();  // to make room for the table of sentences
  write_without_repeats(Pack(std::move(whole)), run);
}

}  // namespace shardvec
