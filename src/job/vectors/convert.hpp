// What `convert` does to vectors between reading and writing them.
#pragma once

#include "settings/options.hpp"
#include "vectors/word_space.hpp"

namespace shardvec {

struct ConvertSettings {
  SHARDVEC_SETTING(std::optional<uint32_t>, limit, {}, "Read only the first N rows", range(1).default_is("all"));
  SHARDVEC_SETTING(bool, normalize, false, "Scale each vector to length 1");
  SHARDVEC_SETTING(bool, center, false,
                   "Take out the direction that the first 30,000 words share, and scale to length 1");
  SHARDVEC_THREADS();
};

// With no `words`, all of them.
WordSelection convert_vectors(const std::string& path, std::span<const std::string> words, std::string_view list_name,
                              const ConvertSettings& settings, const Hooks& hooks);

}  // namespace shardvec
