// From a corpus on disk to vectors in memory and in files: all that `train` does.
#pragma once

#include "core/json.hpp"
#include "job/train_settings.hpp"

namespace shardvec {

// The inputs are one pack, or text. `options` are bound to the settings, and go in the report. `before_training` is
// called once there is a pack. With several ranks, each calls this, and only the leader writes.
Vectors train_files(
    std::span<const std::string> inputs, TrainSettings& settings, const Options& options, const JobHooks& hooks,
    const std::function<void()>& before_training = [] {});

// See predict_needs. It writes nothing.
Json predict_training(std::span<const std::string> inputs, TrainSettings& settings, const Options& options,
                      const JobHooks& hooks);

// For the record. Beside a pack, whose recipe says how it was made, the options for text are refused, but for --where.
Json settings_in_effect(std::span<const std::string> inputs, const Options& options);

// The pack that the inputs name, or else a temporary one of their text, on the disk of `output`.
Pack training_pack(std::span<const std::string> inputs, const PackSettings& text, const Path& output,
                   const JobHooks& hooks);

// The same, with only the documents that --where chooses, and in the groups of --resample-by.
std::unique_ptr<const Pack> chosen_documents(std::span<const std::string> inputs, const TrainSettings& settings,
                                             const JobHooks& hooks);

// How word2vec.c and fastText read their text.
inline PackSettings whitespace_lines(unsigned threads) {
  return {.read = {.format = InputFormat::lines, .takes_any_bytes = true},
          .tokenizer = {.kind = TokenizerKind::whitespace},
          .threads = threads};
}

}  // namespace shardvec
