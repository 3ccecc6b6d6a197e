#include "bench/benchmark.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "corpus/pack_writer.hpp"
#include "corpus_tools/pack_text.hpp"
#include "job/corpus/pack_contents.hpp"
#include "kernels/instruction_set.hpp"

namespace shardvec {

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

double peak_gflops(unsigned threads) {
  constexpr uint64_t kRoundsEach = 30'000'000;
  const Stopwatch stopwatch;
  double operations = 0;
#pragma omp parallel num_threads(threads) reduction(+ : operations)
  operations += run_multiply_adds(kRoundsEach);
  return operations / stopwatch.seconds() / 1e9;
}

void write_zipf_pack(const File& file, uint64_t tokens, uint32_t words, unsigned threads) {
  constexpr size_t kSentenceWords = 20;
  double harmonic = 0;
  for (uint32_t rank = 1; rank <= words; ++rank) harmonic += 1.0 / rank;
  PackWriter writer(file, R"({"tokenizer":"whitespace"})", threads);
  std::vector<Symbol> symbols;
  for (uint32_t id = 0; id < words; ++id) {
    const auto count = std::max<uint64_t>(1, static_cast<uint64_t>(static_cast<double>(tokens) / harmonic / (id + 1)));
    writer.add_word(fmt::format("w{:010}", id), count);
    symbols.insert(symbols.end(), count, kFirstWord + id);
  }
  Random(1).shuffle(std::span(symbols));
  parallel_ranges(symbols.size(), 100 * kSentenceWords, threads, [&](size_t begin, size_t end) {
    std::ranges::stable_sort(std::span(symbols).subspan(begin, end - begin), {}, [](Symbol word) { return word % 16; });
  });
  for (size_t at = 0; at < symbols.size(); at += kSentenceWords) {
    writer.append(std::span(symbols).subspan(at, std::min(kSentenceWords, symbols.size() - at)));
    writer.append({&kEndOfDocument, 1});
  }
  writer.finish();
}

ReaderSpeed measure_reader(const File& file, IoMode io, bool cold, double seconds) {
  if (cold) MappedFile(file.duplicate(file.name())).evict();
  const Stopwatch opening;
  const Pack pack(file.duplicate(file.name()));
  const double open_seconds = opening.seconds();
  const ModelSettings settings = {.epochs = kMaxEpochs};
  const Schedule schedule(settings, pack.blocks().size());
  // A second pass would not be cold.
  const uint64_t positions = cold ? pack.blocks().size() : schedule.positions();
  BlockReader reader(pack, io);
  std::vector<double> latencies;
  uint64_t tokens = 0;
  const Stopwatch reading;
  for (uint64_t position = 0; position < positions && (position == 0 || reading.seconds() < seconds); ++position) {
    const Stopwatch one_block;
    const uint64_t block = schedule.block_at(position);
    reader.read_ahead(schedule.block_at(position + kReadAheadTurns));
    reader.read(block);
    latencies.push_back(one_block.seconds());
    tokens += pack.blocks()[block].tokens;
  }
  const double rate = static_cast<double>(tokens) / reading.seconds();
  return {open_seconds, rate, quantile(latencies, 0.5), quantile(latencies, 0.95)};
}

File sample_text(const Pack& pack, uint64_t tokens) {
  File file = File::temporary(".");
  const auto blocks = static_cast<size_t>(static_cast<double>(tokens) / pack.tokens_in_block()) + 1;
  unpack(
      pack, false, [&](std::string_view text) { file.write(text); }, blocks);
  return file;
}

double time_packing(const File& text, unsigned threads) {
  PackSettings settings;
  settings.read.format = InputFormat::lines;
  settings.tokenizer.kind = TokenizerKind::whitespace;
  settings.threads = threads;
  settings.temp_dir = ".";
  const Stopwatch stopwatch;
  const std::array inputs = {fmt::format("/proc/self/fd/{}", text.descriptor())};
  return static_cast<double>(pack_text(inputs, File::temporary("."), settings, {}).tokens) / stopwatch.seconds();
}

}  // namespace shardvec
