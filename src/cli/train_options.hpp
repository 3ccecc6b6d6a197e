// What the commands that train share.
#pragma once

#include "cli/options.hpp"
#include "shardvec/corpus_tools/pack_settings.hpp"
#include "shardvec/job/training_job.hpp"

namespace shardvec::cli {

// Each opens its own sections.
void declare_model_options(Options& options, ModelSettings& model);
// Pass `instruction_set` to choose_instruction_set once it is parsed.
void declare_run_options(Options& options, RunSettings& run, std::string& instruction_set);
void choose_instruction_set(const std::string& name);

// Progress and notices go to the terminal, and the transport is the program's.
JobHooks terminal_hooks();

inline bool is_one_pack(std::span<const std::string> inputs) {
  return inputs.size() == 1 && Pack::is_pack(inputs.front());
}

// The pack that the inputs name, or else a temporary one of their text.
File open_corpus(std::span<const std::string> inputs, PackSettings settings, const Path& output, unsigned threads);

void log_start(const TrainingJob& job);
void log_result(const TrainResult& result);

}  // namespace shardvec::cli
