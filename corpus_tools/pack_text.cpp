#include "corpus_tools/pack_text.hpp"

#include "core/parallel.hpp"
#include "corpus_tools/records/chunk_reader.hpp"
#include "corpus_tools/rewrite/dedup.hpp"
#include "corpus_tools/symbol_output.hpp"
#include "corpus_tools/tokens/tokenizer.hpp"

namespace shardvec {
namespace {

void check_tokenizer(const TokenizerSettings& tokenizer) {
  const bool changes_tokens = tokenizer.numbers != Treatment::keep || tokenizer.urls != Treatment::keep;
  if (tokenizer.kind == TokenizerKind::whitespace && changes_tokens) {
    fail<UsageError>("--numbers and --urls need --tokenizer words; `whitespace` keeps every token as it is");
  }
}

// One thread's way from a chunk to its tokens.
class ChunkTokenizer {
 public:
  ChunkTokenizer(const PackSettings& settings, Tokenizer::Sink sink)
      : documents_(settings.read, notes_),
        tokenizer_(settings.tokenizer, std::move(sink), [this](Note note, uint64_t count, size_t offset) {
          notes_.add(note, count, [&] { return documents_.place_of_text(offset); });
        }) {}

  void tokenize(Chunk& chunk) {
    notes_.enter_chunk(chunk.index);
    tokenizer_.tokenize(documents_.extract(chunk));
  }

  const Notes& notes() const { return notes_; }

 private:
  Notes notes_;
  Documents documents_;
  Tokenizer tokenizer_;
};

// Threads take turns to read a chunk, then each works on its own. Of several failures, the one reported is the earliest
// in the input, whatever the timing.
void count_tokens(ChunkReader& reader, const PackSettings& settings, unsigned threads, WordCounter& counter,
                  Notes& notes, const ProgressCallback& progress) {
  std::mutex mutex;
  std::exception_ptr failure;
  uint64_t failed_chunk = UINT64_MAX;
  parallel_for(threads, threads, [&](size_t lane_index) {
    const auto lane = static_cast<unsigned>(lane_index);
    Chunk chunk;
    ChunkTokenizer tokenizer(settings, [&](auto tokens) { counter.add(lane, chunk.index, tokens); });
    std::unique_lock lock(mutex);
    try {
      while (!failure && reader.next(chunk)) {
        if (progress) progress(reader.progress());
        lock.unlock();
        tokenizer.tokenize(chunk);
        counter.close_chunk(lane);
        lock.lock();
      }
      notes.merge(tokenizer.notes());
    } catch (...) {
      const uint64_t position = lock.owns_lock() ? UINT64_MAX : chunk.index;
      if (!lock.owns_lock()) lock.lock();
      if (position <= failed_chunk) failure = std::current_exception();
      failed_chunk = std::min(failed_chunk, position);
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void pack_all_sentences(std::span<const std::string> inputs, ChunkReader& reader, const File& output,
                        const PackSettings& settings, uint64_t min_count, PackAccount& account, Notes& notes,
                        const ProgressCallback& progress) {
  const Resources resources(settings);
  WordCounter counter(resources);
  count_tokens(reader, settings, resources.threads, counter, notes, progress);
  reader.finish(account, notes);
  SymbolOutput symbols(output, {settings.tokenizer, min_count}, min_count, counter, resources.threads,
                       name_inputs(inputs), notes, progress);
  for (size_t begin = 0; begin < counter.pieces().size(); begin += symbols.batch_size()) {
    const size_t end = std::min(begin + symbols.batch_size(), counter.pieces().size());
    counter.prepare(begin, end);
    symbols.append(begin, end, [&](size_t piece, std::vector<Symbol>& buffer) { counter.read(piece, buffer); });
  }
  symbols.finish(account);
}

}  // namespace

PackAccount pack_text(std::span<const std::string> inputs, const File& output, const PackSettings& settings,
                      const ProgressCallback& progress) {
  const Stopwatch stopwatch;
  check_tokenizer(settings.tokenizer);
  ChunkReader reader(inputs, settings.read, &output, Resources(settings).threads);
  PackAccount account;
  Notes notes;
  if (settings.dedup) {
    File whole = File::temporary(temp_dir_of(settings));
    pack_all_sentences(inputs, reader, whole, settings, 1, account, notes, progress);
    write_without_repeats(Pack(std::move(whole)), name_inputs(inputs), output, settings, account, notes, progress);
  } else {
    pack_all_sentences(inputs, reader, output, settings, settings.min_count, account, notes, progress);
  }
  account.notes = notes.list();
  account.seconds = stopwatch.seconds();
  return account;
}

std::vector<std::string> preview_text(std::span<const std::string> inputs, const PackSettings& settings,
                                      size_t sentences, std::vector<PackNote>& notes) {
  check_tokenizer(settings.tokenizer);
  ChunkReader reader(inputs, settings.read);
  std::vector<std::string> lines;
  std::string line;
  ChunkTokenizer tokenizer(settings, [&](std::span<const std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      if (!is_end(token)) {
        line.append(line.empty() ? "" : " ").append(token);
      } else if (!line.empty()) {
        lines.push_back(std::exchange(line, {}));
      }
    }
  });
  // A text may be one endless line.
  constexpr size_t kLongestLine = 1 << 20;
  for (Chunk chunk; lines.size() < sentences && line.size() < kLongestLine && reader.next(chunk);) {
    tokenizer.tokenize(chunk);
  }
  if (!line.empty()) lines.push_back(line);
  lines.resize(std::min(lines.size(), sentences));
  PackAccount ignored;
  Notes all = tokenizer.notes();
  reader.finish(ignored, all);
  notes = all.list();
  return lines;
}

}  // namespace shardvec
