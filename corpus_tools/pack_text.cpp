#include "corpus_tools/pack_text.hpp"

#include "core/parallel.hpp"
#include "corpus_tools/pack_stages.hpp"
#include "corpus_tools/records/chunk_reader.hpp"
#include "corpus_tools/symbol_output.hpp"

namespace shardvec {
namespace {

// Of several failures, the one reported is the earliest in the input, whatever the timing. Cancelling comes first.
void count_tokens(ChunkReader& reader, const PackSettings& settings, unsigned threads, WordCounter& counter,
                  Notes& notes, const ProgressCallback& progress) {
  std::mutex mutex;
  std::exception_ptr failure;
  uint64_t failed_chunk = UINT64_MAX;
  parallel_for(threads, threads, [&](size_t lane_index) {
    const auto lane = static_cast<unsigned>(lane_index);
    Chunk chunk;
    ChunkTokenizer tokenizer(settings, [&](auto tokens) { counter.add(lane, chunk.index, tokens); });
    bool is_reporting = false;
    try {
      while (reader.next(chunk)) {
        tokenizer.tokenize(chunk);
        counter.close_chunk(lane);
        const std::lock_guard lock(mutex);
        is_reporting = true;
        if (progress && failed_chunk > 0) progress(reader.progress());
        is_reporting = false;
      }
    } catch (...) {
      const std::lock_guard lock(mutex);
      const uint64_t position = is_reporting ? 0 : chunk.index;
      if (position < failed_chunk) failure = std::current_exception();
      failed_chunk = std::min(failed_chunk, position);
      reader.stop_at(position);
    }
    const std::lock_guard lock(mutex);
    notes.merge(tokenizer.notes());
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

PackAccount pack_text(std::span<const std::string> inputs, const File& output, const PackSettings& given,
                      const ProgressCallback& progress) {
  const Stopwatch stopwatch;
  Notes notes;
  const PackSettings settings = prepare_tokenizer(given, notes);
  const Resources resources(settings);
  ChunkReader reader(inputs, settings.read, &output, resources.threads, resources.decoder_bytes);
  auto counter = std::make_unique<WordCounter>(resources);
  PackAccount account;
  count_tokens(reader, settings, resources.threads, *counter, notes, progress);
  reader.finish(account, notes);
  write_counted(std::move(counter), name_inputs(inputs), Origin::of(inputs, settings.read, account), output, settings,
                account, notes, progress);
  account.seconds = stopwatch.seconds();
  return account;
}

std::vector<std::string> preview_text(std::span<const std::string> inputs, const PackSettings& given, size_t sentences,
                                      std::vector<PackNote>& notes) {
  Notes all;
  const PackSettings settings = prepare_tokenizer(given, all);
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
  all.merge(tokenizer.notes());
  reader.finish(ignored, all);
  notes = all.list();
  return lines;
}

}  // namespace shardvec
