// What the commands that train share.
#pragma once

#include "job/packing.hpp"
#include "job/training_job.hpp"
#include "settings/options.hpp"

namespace shardvec::cli {

// Progress and notices go to the terminal, and the transport is the program's.
JobHooks terminal_hooks();

// The pack that the inputs name, or else a temporary one of their text.
File open_corpus(std::span<const std::string> inputs, PackSettings settings, const Path& output, unsigned threads);

void log_start(const TrainingJob& job);
void log_result(const TrainResult& result);

}  // namespace shardvec::cli
