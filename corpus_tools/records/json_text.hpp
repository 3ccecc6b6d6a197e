// JSON before it is parsed: where its values end, and what a strict parser would refuse.
#pragma once

#include <string>
#include <string_view>

namespace shardvec {

// Of the value that starts the text, by its brackets and quotes alone. kNowhere if it may go on past the text.
size_t json_value_size(std::string_view text);

// Rewrites half a surrogate pair, NaN, and numbers too large for 64 bits, all of which Python and JavaScript write.
std::string mended_json(std::string_view text);

}  // namespace shardvec
