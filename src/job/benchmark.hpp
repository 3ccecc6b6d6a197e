// Measurements of this machine: its arithmetic, its reading of a pack, and training on more and more threads.
#pragma once

#include "job/request.hpp"

namespace shardvec {

// Sentences of 20 words drawn by Zipf's law.
void write_zipf_pack(const File& file, uint64_t tokens, uint32_t words, unsigned threads);

struct ReaderSpeed {
  IoMode io;
  // The file was dropped from this node's page cache first. A file server's own cache may still hold it.
  bool cold;
  double open_seconds;
  double tokens_per_second;
  double p50_seconds;  // for one block
  double p95_seconds;
};

// One thread reads blocks in shuffled order and with read-ahead, as a worker does.
ReaderSpeed measure_reader(const File& file, IoMode io, bool cold, double seconds);

struct TrainingSpeed {
  unsigned threads;
  uint32_t hot_rows;
  double words_per_second;
  double gflops;
  double peak_gflops;  // of the same threads, with nothing but multiply-adds to do
};

class TrainingBenchmark {
 public:
  TrainingBenchmark(const Pack& pack, const Lexicon& lexicon, const ModelSettings& settings, const Topology& topology,
                    unsigned threads);
  // Takes turns among the settings, so that a busy moment does not fall on one, and returns each one's median.
  std::vector<TrainingSpeed> measure(std::span<const RunSettings> runs, double seconds,
                                     const ProgressCallback& progress);

 private:
  TrainingSpeed measure_once(const RunSettings& run, double seconds);

  const Topology& topology_;
  Task task_;
  Model model_;
  TrainState state_;
};

}  // namespace shardvec
