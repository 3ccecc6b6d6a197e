// What is known of how vectors were made. A record is JSON: `train`'s report, or a later step, which holds the records
// of its inputs. docs/formats.md gives the keys.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/json_fwd.hpp"

namespace shardvec {

struct Provenance {
  std::string name = {};    // of the file, for messages
  std::string record = {};  // empty if nothing is known
  uint64_t checksum = 0;    // of the rows; 0 if only some were read
  size_t resamples = 0;

  // The record of the run that these vectors are, behind any steps that only reshaped it. Null if there is none.
  Json run() const;
  // The checksum of that run's own vectors.
  uint64_t run_checksum() const;
  // As a later record holds it.
  Json as_input() const;
};

inline constexpr const char* kContextStep = "context";

struct Step {
  std::string command;
  std::vector<std::string> sentences = {};  // for the methods
  std::vector<Provenance> inputs = {};
  bool keeps_run = true;  // the result is still the last input's run, as it is not for an average
};
// Null unless the text is a JSON object.
Json parse_record(std::string_view text);
bool is_training_report(const Json& record);
// Those of a training report's settings that bear on what is learnt. For null, their defaults.
Json learning_settings(const Json& report);
// 0 if it has none, as the reports of release 1.1 have not.
uint64_t checksum_in(const Json& record);

}  // namespace shardvec
