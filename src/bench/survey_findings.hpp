// What `bench` measured, as a table and as JSON.
#pragma once

#include "bench/benchmark.hpp"
#include "core/json_fwd.hpp"

namespace shardvec {

struct TrainerFinding {
  ModelSettings model;
  RunSettings run;
  TrainingSpeed speed = {};
  double loss = 0;
};

struct ThreadsFinding {
  unsigned threads;
  TrainerFinding plain;
  TrainerFinding deterministic;
  // None with fewer threads than replicas.
  std::optional<TrainerFinding> replicated = {};
  double peak_gflops = 0;
  double packed_tokens_per_second = 0;
};

struct Findings {
  std::vector<ReaderSpeed> readers;
  // From one thread up.
  std::vector<ThreadsFinding> scaling;
  // At the most threads, with the other choice of hot rows.
  std::optional<TrainerFinding> alternative;
  uint64_t loss_tokens = 0;
};

Json findings_json(const Findings& findings);
std::string findings_text(const Findings& findings);

}  // namespace shardvec
