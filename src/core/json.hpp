// JSON whose keys keep their order. Headers that only name the type include json_fwd.hpp, which compiles faster.
#pragma once

#include <nlohmann/json.hpp>

#include "core/json_fwd.hpp"

namespace shardvec {

// The parser and the printer are slow to compile, so all go through these.
// File names need not be UTF-8, so bad bytes are replaced rather than refused.
std::string json_text(const Json& value);
std::string compact_json(const Json& value);
// A string as it is, and anything else as compact JSON.
std::string plain_text(const Json& value);
// Malformed text gives a value that is_discarded(). Deep nesting, which would overflow the stack, is left out.
Json parse_json(std::string_view text);

}  // namespace shardvec
