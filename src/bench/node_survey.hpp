// What `bench` does: measures this node, and says what it found.
#pragma once

#include "core/json.hpp"
#include "job/request.hpp"

namespace shardvec {

struct SurveySettings {
  SHARDVEC_SETTING(double, duration, 40, "About how long to measure", in_seconds());
  TrainRequest request;
  SHARDVEC_DECLARE(options.bind_except(request.model, {"ensemble"}));
  SHARDVEC_DECLARE(options.bind(request.run));
};

struct Survey {
  Json json;
  std::string text;
};

// Without a pack's name, a corpus is generated.
Survey survey_node(const std::string& corpus, const SurveySettings& settings, const Hooks& hooks);

}  // namespace shardvec
