// A paper's methods paragraph, from the records of vectors and results.
#pragma once

#include "core/hooks.hpp"
#include "core/json.hpp"
#include "report/method.hpp"

namespace shardvec {

struct NamedRecord {
  std::string name;  // for messages
  Json record;
};

// Of vectors, a folder of runs, reports, and what analyses print with --json. Where the vectors are repeats of one run,
// their agreement is measured and added, unless a record gives it.
std::vector<NamedRecord> gather_records(std::span<const std::string> paths, unsigned threads, const Hooks& hooks);

// Says only what the records do. Refuses a result that other vectors made than those of the records.
Method describe_methods(std::span<const NamedRecord> records, const Hooks& hooks);
// The corpora, settings and runs of training reports.
Method describe_training(std::span<const Json> reports);

}  // namespace shardvec
