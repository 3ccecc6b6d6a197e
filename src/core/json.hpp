// JSON whose keys keep their order. Headers that only name the type include json_fwd.hpp, which compiles faster.
#pragma once

#include <nlohmann/json.hpp>

#include "core/json_fwd.hpp"

namespace shardvec {

// File names need not be UTF-8, so bad bytes are replaced rather than refused.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace shardvec
