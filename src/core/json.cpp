#include "core/json.hpp"

namespace shardvec {

std::string json_text(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

std::string compact_json(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string plain_text(const Json& value) { return value.is_string() ? value.get<std::string>() : compact_json(value); }

Json parse_json(std::string_view text) {
  constexpr int kDeepest = 16;
  return Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth < kDeepest; }, false);
}

}  // namespace shardvec
