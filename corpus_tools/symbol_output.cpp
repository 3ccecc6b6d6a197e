#include "corpus_tools/symbol_output.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

[[noreturn]] void fail_empty(std::string_view inputs, const RankingTotals& totals, uint64_t min_count,
                             const Notes& notes) {
  if (totals.dropped_tokens > 0) {
    fail("{}: no word occurs {} times (the most is {}); lower ⟦min-count⟧", inputs, min_count, totals.highest_count);
  }
  std::string causes;
  for (const PackNote& note : notes.list()) {
    causes += fmt::format("\n  {}: {}{}{}", note.description, format_count(note.count),
                          note.first.empty() ? "" : "; the first is ", note.first);
  }
  fail("{}: no words were found; check that the input is not empty, and how it is read{}", inputs, causes);
}

}  // namespace

SymbolOutput::SymbolOutput(const File& file, const Recipe& recipe, uint64_t min_count, WordCounter& counter,
                           unsigned threads, std::string_view inputs, Notes& notes, const ProgressCallback& progress)
    : writer_(file, recipe.json(), threads),
      threads_(threads),
      progress_(progress),
      totals_(counter.rank(min_count)),
      spills_(counter.spills()),
      buffers_(size_t{threads} * 4) {
  if (totals_.tokens == 0) fail_empty(inputs, totals_, min_count, notes);
  notes.add(Note::rare_token, totals_.dropped_tokens);
  counter.write_words(writer_);
}

// Removes dropped words, and makes each run of ends one end. Most pieces need neither, which is quick to see.
void SymbolOutput::tidy(Buffer& buffer) {
  std::vector<Symbol>& symbols = buffer.symbols;
  uint32_t untidy = !symbols.empty() && symbols[0] == kDropped ? 1 : 0;
  for (size_t at = 1; at < symbols.size(); ++at) {
    untidy |= static_cast<uint32_t>(symbols[at] == kDropped) |
              static_cast<uint32_t>((symbols[at] | symbols[at - 1]) < kFirstWord);
  }
  if (untidy != 0) {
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
  // Ends at either edge are counted when the pieces are joined.
  uint32_t sentences = 0;
  uint32_t documents = 0;
  for (size_t at = 1; at + 1 < symbols.size(); ++at) {
    sentences += symbols[at] < kFirstWord ? 1 : 0;
    documents += symbols[at] == kEndOfDocument ? 1 : 0;
  }
  buffer.sentences = sentences;
  buffer.documents = documents;
}

void SymbolOutput::write_end(Symbol end) {
  joined_.emplace_back(end == kEndOfDocument ? &kEndOfDocument : &kEndOfSentence, 1);
  ++sentences_;
  documents_ += end == kEndOfDocument ? 1 : 0;
  pending_end_.reset();
}

void SymbolOutput::join(const Buffer& buffer) {
  std::span<const Symbol> symbols = buffer.symbols;
  if (!symbols.empty() && symbols.front() < kFirstWord) {
    if (tokens_ > 0) pending_end_ = std::max(pending_end_.value_or(kEndOfSentence), symbols.front());
    symbols = symbols.subspan(1);
  }
  if (symbols.empty()) return;
  if (pending_end_) write_end(*pending_end_);
  if (symbols.back() < kFirstWord) {
    pending_end_ = symbols.back();
    symbols = symbols.first(symbols.size() - 1);
  }
  joined_.push_back(symbols);
  tokens_ += symbols.size() - buffer.sentences;
  sentences_ += buffer.sentences;
  documents_ += buffer.documents;
}

void SymbolOutput::append(size_t begin, size_t end,
                          const std::function<void(size_t, std::vector<Symbol>&)>& make_piece) {
  parallel_for(end - begin, threads_, [&](size_t index) {
    make_piece(begin + index, buffers_[index].symbols);
    tidy(buffers_[index]);
  });
  for (const Buffer& buffer : std::span(buffers_).first(end - begin)) join(buffer);
  writer_.append_all(std::exchange(joined_, {}));
  if (progress_) progress_({"writing", "tokens", tokens_, totals_.tokens});
}

void SymbolOutput::finish(PackAccount& account) {
  write_end(kEndOfDocument);
  writer_.append_all(joined_);
  writer_.finish();
  account.documents = documents_;
  account.sentences = sentences_;
  account.tokens = tokens_;
  account.words = totals_.words;
  account.spills += spills_;
}

std::string name_inputs(std::span<const std::string> inputs) {
  const std::string first = inputs.empty() ? "no input" : inputs[0] == "-" ? "standard input" : inputs[0];
  return inputs.size() > 1 ? fmt::format("{} and {} more", first, inputs.size() - 1) : first;
}

}  // namespace shardvec
