#include "core/version.hpp"

namespace shardvec {

std::string_view version() { return SHARDVEC_VERSION; }

}  // namespace shardvec
