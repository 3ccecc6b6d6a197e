// The JSON files that say how vectors were made: `train`'s report, and those of the commands that come after it.
#pragma once

#include "analysis/method.hpp"
#include "analysis/runs.hpp"
#include "core/atomic_file.hpp"
#include "settings/options.hpp"

namespace shardvec {

// Null unless the text is a JSON object.
Json parse_record(std::string_view text);
// Null if the vectors have none.
Json record_beside(const Path& vectors);

bool is_training_report(const Json& record);
// Those of a training report's settings that bear on what is learnt. For null, their defaults.
Json learning_settings(const Json& report);
SpreadKind spread_kind_of(std::span<const Json> records);

struct ReportTarget {
  SHARDVEC_SETTING(std::string, report, "", "Record how the output was made, as JSON that `methods` reads");
};

// Opened before the work. It takes in the records beside its inputs, so one file tells the whole history.
class StepReport {
 public:
  StepReport(const ReportTarget& target, std::vector<std::string> vectors);
  // Does nothing if no report was asked for.
  void write(std::string_view command, const Method& method, const Options& options);

 private:
  std::vector<std::string> vectors_;
  std::optional<AtomicFile> file_;
};

}  // namespace shardvec
