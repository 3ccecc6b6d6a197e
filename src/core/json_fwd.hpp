#pragma once

#include <nlohmann/json_fwd.hpp>

namespace shardvec {

using Json = nlohmann::ordered_json;

}  // namespace shardvec
