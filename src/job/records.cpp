#include "job/records.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "job/output_guards.hpp"
#include "job/request.hpp"

namespace shardvec {
namespace {

Json default_learning_settings() {
  ModelSettings model;
  TrainRequest request;
  Options options;
  options.bind_except(model, {"preset"});
  options.bind(request, {"keep-words", "init", "continue-from", "time-budget"});
  return options.values();
}

}  // namespace

Json parse_record(std::string_view text) {
  // Deep nesting would overflow the stack when a value is copied or written.
  constexpr int kDeepest = 64;
  Json record = Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth < kDeepest; }, false);
  return record.is_object() ? record : Json();
}

Json record_beside(const Path& vectors) {
  const Path path = report_path_beside(vectors);
  return path.empty() ? Json() : parse_record(read_whole_file(path));
}

bool is_training_report(const Json& record) {
  return record.contains("settings") && record["settings"].is_object() && record.contains("corpus") &&
         record["corpus"].is_object();
}

Json learning_settings(const Json& report) {
  Json settings = default_learning_settings();
  if (report.is_null()) return settings;
  for (const auto& [key, value] : report["settings"].items()) {
    if (settings.contains(key)) settings[key] = value;
  }
  return settings;
}

SpreadKind spread_kind_of(std::span<const Json> records) {
  if (records.empty() || !std::ranges::all_of(records, is_training_report)) return SpreadKind::unknown;
  const auto differ_in = [&](Json (*part)(const Json&)) {
    const Json first = part(records.front());
    return std::ranges::any_of(records, [&](const Json& other) { return part(other) != first; });
  };
  if (differ_in([](const Json& report) { return report["corpus"].value("checksum", Json()); }))
    return SpreadKind::corpora;
  const auto apart_from_seed = [](const Json& report) {
    Json settings = learning_settings(report);
    settings.erase("seed");
    return settings;
  };
  if (differ_in(apart_from_seed)) return SpreadKind::settings;
  return learning_settings(records.front())["bootstrap"] == true ? SpreadKind::bootstrap : SpreadKind::seeds;
}

StepReport::StepReport(const ReportTarget& target, std::vector<std::string> vectors) : vectors_(std::move(vectors)) {
  if (target.report.empty()) return;
  std::vector<std::string> inputs = vectors_;
  for (const std::string& path : vectors_) inputs.push_back(report_path_beside(path));
  refuse_as_output(target.report, inputs);
  file_.emplace(target.report);
}

void StepReport::write(std::string_view command, const Method& method, const Options& options) {
  if (!file_) return;
  Json record = record_of(command, method);
  record["settings"] = options.values();
  for (const std::string& path : vectors_)
    record["inputs"].push_back({{"file", path}, {"record", record_beside(path)}});
  file_->write(json_text(record));
  file_->commit();
}

}  // namespace shardvec
