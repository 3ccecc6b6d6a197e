#pragma once

#include <string_view>

namespace shardvec {

std::string_view version();

}  // namespace shardvec
