#include "vectors/record.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "core/bytes.hpp"
#include "core/json.hpp"
#include "core/version.hpp"
#include "model/settings.hpp"
#include "vectors/vectors.hpp"

namespace shardvec {
namespace {

// The input that a step carries on, or null.
Json carried_input(const Json& record) {
  const Json inputs =
      record.is_object() && record.value("keeps_run", Json()) == true ? record.value("inputs", Json()) : Json();
  return inputs.is_array() && !inputs.empty() && inputs.back().contains("record") ? inputs.back() : Json();
}

}  // namespace

Json Provenance::run() const {
  Json found = parse_record(record);
  for (Json input; !(input = carried_input(found)).is_null();) found = input["record"];
  return found.is_object() ? found : Json();
}

uint64_t Provenance::run_checksum() const {
  uint64_t found = checksum;
  for (Json input = carried_input(parse_record(record)); !input.is_null(); input = carried_input(input["record"]))
    found = checksum_in(input);
  return found;
}

Json Provenance::as_input() const {
  return {{"file", name}, {"checksum", checksum_text(checksum)}, {"record", parse_record(record)}};
}

Json parse_record(std::string_view text) {
  // Deep nesting would overflow the stack when a value is copied or written. A step takes three levels.
  constexpr int kDeepest = 400;
  Json record = Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth < kDeepest; }, false);
  return record.is_object() ? record : Json();
}

bool is_training_report(const Json& record) {
  return record.contains("settings") && record["settings"].is_object() && record.contains("corpus") &&
         record["corpus"].is_object();
}

Json learning_settings(const Json& report) {
  ModelSettings model;
  Options options;
  options.bind_except(model, {"preset"});
  Json settings = options.values();
  settings.update({{"keep_words", ""}, {"init", ""}, {"continue_from", ""}, {"time_budget", 0.0}});
  if (!is_training_report(report)) return settings;
  // As in the runs whose reports lack it.
  settings["thin_negatives"] = false;
  for (const auto& [key, value] : report["settings"].items()) {
    if (settings.contains(key)) settings[key] = value;
  }
  return settings;
}

uint64_t checksum_in(const Json& record) {
  const std::string text = record.contains("checksum") && record["checksum"].is_string() ? record["checksum"] : "";
  uint64_t sum = 0;
  std::from_chars(text.data(), text.data() + text.size(), sum, 16);
  return sum;
}

}  // namespace shardvec
