#include "job/benchmark.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "corpus/pack_writer.hpp"
#include "kernels/peak.hpp"

namespace shardvec {
namespace {

constexpr size_t kRounds = 5;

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

// A benchmark stops by the clock, so its schedule must not end first.
ModelSettings endless(ModelSettings settings) {
  settings.epochs = kMaxEpochs;
  return settings;
}

}  // namespace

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
  const ModelSettings settings = endless({});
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
  return {io, cold, open_seconds, rate, quantile(latencies, 0.5), quantile(latencies, 0.95)};
}

TrainingBenchmark::TrainingBenchmark(const Pack& pack, const Lexicon& lexicon, const ModelSettings& settings,
                                     const Topology& topology, unsigned threads)
    : topology_(topology),
      task_(pack, lexicon, endless(settings)),
      model_(starting_model(settings, lexicon.words.size(), topology, threads)),
      state_{.epochs = std::vector<Tally>(kMaxEpochs)} {}

TrainingSpeed TrainingBenchmark::measure_once(const RunSettings& run, double seconds) {
  const PinnedThreads pinned(topology_, run.threads, run.pinning);
  const std::unique_ptr<Trainer> trainer = make_trainer(task_, model_, run, single_rank());
  state_.position %= task_.pack.blocks().size();
  // A first turn makes the workers and warms their caches.
  trainer->run(state_, {.should_pause = [] { return true; }});
  std::ranges::fill(state_.epochs, Tally{});
  const Stopwatch stopwatch;
  trainer->run(state_, {.should_pause = [&] { return stopwatch.seconds() >= seconds; }});
  const double taken = stopwatch.seconds();
  const Tally done = state_.total();
  return {run.threads, hot_row_policy(run, task_.pack).rows, static_cast<double>(done.tokens) / taken,
          done.operations(task_.settings.dim) / taken / 1e9, peak_gflops(run.threads)};
}

std::vector<TrainingSpeed> TrainingBenchmark::measure(std::span<const RunSettings> runs, double seconds,
                                                      const ProgressCallback& progress) {
  const size_t turns = kRounds * runs.size();
  std::vector<std::vector<TrainingSpeed>> samples(runs.size());
  for (size_t turn = 0; turn < turns; ++turn) {
    if (progress) progress({"measuring", "trials", turn, turns});
    samples[turn % runs.size()].push_back(measure_once(runs[turn % runs.size()], seconds / static_cast<double>(turns)));
  }
  std::vector<TrainingSpeed> medians;
  for (const std::vector<TrainingSpeed>& rounds : samples) {
    TrainingSpeed& median = medians.emplace_back(rounds.front());
    for (const auto field : {&TrainingSpeed::words_per_second, &TrainingSpeed::gflops, &TrainingSpeed::peak_gflops}) {
      std::vector<double> values;
      for (const TrainingSpeed& round : rounds) values.push_back(round.*field);
      median.*field = quantile(values, 0.5);
    }
  }
  return medians;
}

}  // namespace shardvec
