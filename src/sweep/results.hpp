// A sweep's results, an array of SweepRun::result(), as one table.
#pragma once

#include "report/result_table.hpp"

namespace shardvec {

// A column of scores is headed by its set's path in CSV, and by only the file's name on a terminal.
ResultTable tabulate_runs(const Json& results, bool for_csv);

}  // namespace shardvec
