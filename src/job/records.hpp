// The JSON files that say how vectors were made: `train`'s report, and those of the commands that come after it.
#pragma once

#include "core/atomic_file.hpp"
#include "report/method.hpp"
#include "report/runs.hpp"
#include "settings/options.hpp"

namespace shardvec {

// Null if the vectors have none.
Json record_beside(const Path& vectors);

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
