// Where the public API meets the library: its settings, its callbacks, and the wording of what goes back.
#pragma once

#include "core/error.hpp"
#include "core/hooks.hpp"
#include "job/corpus/pack_contents.hpp"
#include "job/corpus/packing.hpp"
#include "job/request.hpp"
#include "shardvec/vectors.hpp"
#include "sweep/sweep.hpp"
#include "vectors/word_space.hpp"

namespace shardvec::api {

inline std::string with_keys(std::string_view message) { return spell_settings(message, Spelling::key); }

// Around every call that can fail.
template <class Work>
decltype(auto) for_caller(Work work) {
  try {
    return work();
  } catch (Error& error) {
    static_cast<std::runtime_error&>(error) =
        std::runtime_error(spell_settings(error.what(), Spelling::key, &error.settings));
    throw;
  }
}

void store_settings(const Settings& settings, Options& options);

template <class Group>
Group with_settings(const Settings& settings, Group group = {}) {
  Options options;
  options.bind(group);
  store_settings(settings, options);
  return group;
}

// For settings that read files, when they are given to a call that reads none.
template <class Group>
void refuse_unused(Group group, const Settings& settings, std::string_view why) {
  Options options;
  options.bind(group);
  for (const Option& option : options.all()) {
    const auto given = settings.find(option.key());
    const bool is_taken = option.is_repeatable() && option.text().empty();  // by another group
    if (given != settings.end() && !is_taken && given->second.texts() != SettingValue(false).texts())
      fail<UsageError>("{} {}", option.key(), why);
  }
}

// Cancelling throws from the next report of progress.
Hooks hooks_for(Monitor monitor);

struct MergeSettings {
  PackSettings pack;
  SHARDVEC_DECLARE(options.bind(pack, {"min-count", "dedup", "threads", "memory", "temp-dir"}));
};

struct JoinSettings {
  SHARDVEC_GROUP(PhraseRequest, request);
  PackSettings resources;
  SHARDVEC_DECLARE(options.bind(resources, {"threads", "memory", "temp-dir"}));
};

struct CheckSettings {
  SHARDVEC_SETTING(uint64_t, min_count, ListCoverage::kRareBelow, "Call rarer words rare", range(1));
  SHARDVEC_GROUP(DocumentChoice, documents);
  SHARDVEC_THREADS();
};

struct SweepCall {
  static constexpr const char* kForEveryRun = "For every run";

  SweepSettings grid;
  SHARDVEC_DECLARE(options.bind_except(grid, {"output", "vary"}));
  SHARDVEC_SETTING(bool, slurm, false, "Submit the unfinished runs as a job array");
  SHARDVEC_GROUP(ArraySettings, array);

  // Only their names are used, since each run reads its own.
  TrainRequest run;
  void declare_runs(Options& options) {
    Options all;
    all.bind(run);
    for (const Option& option : all.all()) {
      if (options.find(option.name) == nullptr && option.name != "checkpoint")
        options.all().emplace_back(option).section = kForEveryRun;
    }
  }
  SHARDVEC_DECLARE(declare_runs(options));
};

struct Internals {
  static WordVectors wrap(Vectors vectors);
  static std::shared_ptr<const Vectors> shared(const WordVectors& vectors);
  // Both borrow.
  static WordSpace space(const WordVectors& vectors, std::string name);
  static WordSpace unit_space(const WordVectors& vectors, std::string name);
};

}  // namespace shardvec::api
