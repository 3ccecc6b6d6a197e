#include "job/records.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "job/output_guards.hpp"
#include "job/request.hpp"

namespace shardvec {
Json record_beside(const Path& vectors) {
  const Path path = report_path_beside(vectors);
  return path.empty() ? Json() : parse_record(read_whole_file(path));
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
