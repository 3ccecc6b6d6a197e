// Where the public API meets the library: its settings, its callbacks, and the wording of what goes back.
#pragma once

#include "core/error.hpp"
#include "core/hooks.hpp"
#include "job/corpus/packing.hpp"
#include "shardvec/vectors.hpp"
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
    if (given != settings.end() && given->second.texts() != SettingValue(false).texts())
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

struct Internals {
  static WordVectors wrap(Vectors vectors);
  static std::shared_ptr<const Vectors> shared(const WordVectors& vectors);
  // Both borrow.
  static WordSpace space(const WordVectors& vectors, std::string name);
  static WordSpace unit_space(const WordVectors& vectors, std::string name);
};

}  // namespace shardvec::api
