// Measurements of this machine: its arithmetic, its reading of a pack, and its speed at packing.
#pragma once

#include "job/trial.hpp"

namespace shardvec {

// Sentences of 20 words drawn by Zipf's law, which keep to one of 16 topics.
void write_zipf_pack(const File& file, uint64_t tokens, uint32_t words, unsigned threads);

struct ReaderSpeed {
  double open_seconds;
  double tokens_per_second;
  double p50_seconds;  // for one block
  double p95_seconds;
};

// One thread reads blocks in shuffled order and with read-ahead, as a worker does. If `cold`, the file is first
// dropped from this node's page cache; a file server's own cache may still hold it.
ReaderSpeed measure_reader(const File& file, IoMode io, bool cold, double seconds);

// With nothing but multiply-adds to do.
double peak_gflops(unsigned threads);

// The first sentences of a pack as a temporary text file, in the current folder.
File sample_text(const Pack& pack, uint64_t tokens);
// Tokens a second.
double time_packing(const File& text, unsigned threads);

double quantile(std::vector<double> values, double share);

}  // namespace shardvec
